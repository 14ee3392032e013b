//! Work that the page hands to its worker, and the messages between the two.

use serde::{Deserialize, Serialize};

use super::export::{csv, json};
use super::form::{Form, Inputs, Reading, compare, export, questions};
use super::plan::Plan;
use super::report::{self, Answer, Block};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub job: Job,
    /// The worker reads the raw text for itself, with the same code as the page.
    pub inputs: Inputs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    Json,
    Odds,
    Deadline,
    Outage,
    Solve,
    Library,
    /// The pasted text, which is no part of the inputs since it must never reach the link.
    Import(String),
    Compare,
    CompareCsv,
    Export,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has started. A request sent any sooner would be lost.
    Ready,
    Report(Vec<Block>),
    File(String),
    Refused(Answer),
}

impl Request {
    pub fn run(&self) -> Reply {
        self.try_run().unwrap_or_else(Reply::Refused)
    }

    fn try_run(&self) -> Result<Reply, Answer> {
        let plan = || Plan::read(&self.inputs);
        Ok(Reply::Report(match &self.job {
            Job::Import(text) => report::import::report(text),
            Job::Json => {
                return Ok(Reply::File(json::plan(
                    &plan()?,
                    self.read(questions::read)?,
                )));
            }
            Job::Library => report::library::report(&plan()?, &self.inputs),
            Job::Compare => {
                let rivals = self.read(compare::read)?;
                let entrants = report::compare::entrants(&plan()?, &rivals)?;
                report::compare::report(
                    &entrants,
                    &rivals,
                    &self.inputs,
                    self.read(questions::read)?,
                )
            }
            Job::CompareCsv => {
                let entrants = report::compare::entrants(&plan()?, &self.read(compare::read)?)?;
                return Ok(Reply::File(csv::comparison(&entrants)));
            }
            Job::Export => {
                report::export::report(&plan()?, &self.inputs, self.read(export::read)?)?
            }
            Job::Odds => report::odds::report(&plan()?),
            Job::Deadline => {
                report::deadline::report(&plan()?, self.read(questions::read_deadline)?)
            }
            Job::Outage => report::outage::report(&plan()?, self.read(questions::read_outage)?),
            Job::Solve => {
                report::solve::report(&plan()?, &self.inputs, self.read(questions::read_goal)?)
            }
        }))
    }

    fn read<T: Clone>(&self, reader: fn(&mut Form) -> T) -> Result<T, Answer> {
        Reading::of(&self.inputs, reader).accepted()
    }
}
