//! Work that the page hands to its worker, and the messages between the two.

use std::iter::once;

use serde::{Deserialize, Serialize};

use super::code::Parse;
use super::export::csv;
use super::forms::{Form, Inputs, Reading, compare, export, fleet, layers, questions, recommend};
use super::import::Paste;
use super::report::proviso::{allowing_for_late_start, allowing_for_nominal, allowing_for_overrun};
use super::report::{self, Answer, Block, Progress, Update};
use super::schedule::Plan;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub job: Job,
    /// The worker reads the raw text for itself, with the same code as the page.
    pub inputs: Inputs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    Odds,
    Library,
    /// The buttons that follow the findings' advice.
    Advice,
    Risks,
    Deadline,
    Outage,
    Solve,
    Outcome,
    Recommend,
    /// Clock times, and the table for readers.
    Publish,
    Compare,
    Layers,
    Fleet,
    Remedies,
    /// What a fleet's verdict turns on.
    Margins,
    Export,
    Import(Paste),
    Json,
    /// The schedule's CSV with clock times. The page makes the plain one itself.
    TimedCsv,
    CompareCsv,
    Timeline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has started, and a request sent any sooner would be lost. Or its download has
    /// ended, and a deferred request can be sent again.
    Ready,
    /// The request needs the grammars, which are on their way. Others are answered meanwhile.
    Deferred,
    /// The share of the grammars that has arrived.
    Downloading(f64),
    /// The share of a long job that is done.
    Progress(f64),
    /// A report that a fuller one will follow.
    Draft(Vec<Block>),
    Report(Vec<Block>),
    File(String),
    /// The inputs stand in the way.
    Refused(Answer),
    /// The work was broken off, by the user or by a failure, and could be run again.
    Stopped(Answer),
}

impl Request {
    /// The last reply. `send` is given those that come before it.
    pub fn run(&self, send: &mut dyn FnMut(Reply)) -> Reply {
        let mut forward = |update: Update| match update {
            Update::Done(share) => send(Reply::Progress(share)),
            Update::Draft(blocks) => send(Reply::Draft(blocks)),
        };
        self.try_run(&mut Progress::new(&mut forward))
            .unwrap_or_else(Reply::Refused)
    }

    /// Whether it must be run with [`Request::run_with_grammars`].
    pub fn needs_grammars(&self) -> bool {
        matches!(&self.job, Job::Import(paste) if paste.is_code())
    }

    pub fn run_with_grammars(&self, parse: Parse, send: &mut dyn FnMut(Reply)) -> Reply {
        match &self.job {
            Job::Import(paste) if paste.is_code() => {
                Reply::Report(report::code::report(paste, parse, &self.inputs))
            }
            _ => self.run(send),
        }
    }

    fn try_run(&self, progress: &mut Progress) -> Result<Reply, Answer> {
        if let Job::Import(paste) = &self.job {
            return Ok(Reply::Report(report::import::report(
                &paste.text,
                &self.inputs,
            )));
        }
        let (plan, inputs) = (&Plan::read(&self.inputs)?, &self.inputs);
        let questions = || self.read(questions::read);
        let rivals = || self.read(compare::read);
        let entrants = || report::compare::entrants(plan, &rivals()?);
        let case = || self.read(|form| fleet::read(form, &plan.policy));
        let own = |blocks: Vec<Block>| allowing_for_nominal(blocks, once(&plan.policy));
        Ok(Reply::Report(match self.job {
            Job::Json => return Ok(Reply::File(report::json::file(plan, inputs, questions()?)?)),
            Job::TimedCsv => {
                let timed = report::publish::clock(plan, inputs)?
                    .map(|clock| csv::timed_schedule(&plan.schedule, &clock));
                return Ok(Reply::File(
                    timed.unwrap_or_else(|| csv::schedule(&plan.schedule)),
                ));
            }
            Job::CompareCsv => return Ok(Reply::File(csv::comparison(&entrants()?))),
            Job::Timeline => {
                return Ok(Reply::File(report::fleet::timeline(
                    &case()?,
                    inputs,
                    progress,
                )?));
            }
            Job::Import(_) => unreachable!("it needs no plan, and was answered above"),
            Job::Odds => report::odds::report(plan),
            Job::Advice => report::advice::for_findings(&plan.policy, inputs),
            Job::Risks => report::risks::report(plan),
            Job::Library => report::library::report(plan, inputs),
            Job::Deadline => {
                let deadline = self.read(questions::read_deadline)?;
                let blocks = report::deadline::report(plan, inputs, deadline);
                own(allowing_for_overrun(blocks, once(&plan.policy)))
            }
            Job::Outage => {
                let outage = self.read(questions::read_outage)?;
                let blocks = report::outage::report(&plan.policy, inputs, outage);
                own(allowing_for_late_start(blocks, &plan.policy))
            }
            Job::Solve => {
                let goal = self.read(questions::read_goal)?;
                let blocks = report::solve::report(plan, inputs, goal);
                own(if goal.is_some_and(|goal| goal.at_least) {
                    allowing_for_late_start(blocks, &plan.policy)
                } else {
                    allowing_for_overrun(blocks, once(&plan.policy))
                })
            }
            Job::Outcome => {
                let (deadline, call) = (
                    self.read(questions::read_deadline)?,
                    self.read(recommend::read_call)?,
                );
                own(report::outcome::report(
                    &plan.policy,
                    inputs,
                    call,
                    deadline,
                ))
            }
            Job::Recommend => {
                report::recommend::report(&plan.policy, inputs, self.read(recommend::read)?)
            }
            Job::Publish => report::publish::report(plan, inputs),
            Job::Compare => {
                let entrants = entrants()?;
                let blocks =
                    report::compare::report(&entrants, &rivals()?, inputs, questions()?, progress);
                let policies = entrants.iter().map(|(_, plan)| &plan.policy);
                allowing_for_nominal(allowing_for_overrun(blocks, policies.clone()), policies)
            }
            Job::Layers => {
                let layers = self.read(|form| layers::read(form, &plan.policy))?;
                let policies = layers.stack.iter().map(|layer| &layer.policy);
                allowing_for_nominal(report::layers::report(&layers), policies)
            }
            Job::Fleet => {
                let case = case()?;
                allowing_for_nominal(
                    report::fleet::report(&case, inputs, progress),
                    case.policies().into_iter(),
                )
            }
            Job::Margins => report::fleet::margins(&case()?, inputs, progress),
            Job::Remedies => report::fleet::remedies(&case()?, inputs, progress),
            Job::Export => report::export::report(plan, inputs, self.read(export::read)?)?,
        }))
    }

    fn read<T: Clone>(&self, reader: impl FnOnce(&mut Form) -> T) -> Result<T, Answer> {
        Ok(Reading::of(&self.inputs, reader).accepted()?)
    }
}

impl Reply {
    /// Whether the worker has done with a request once it has sent this.
    pub fn is_last(&self) -> bool {
        matches!(
            self,
            Self::Report(_) | Self::File(_) | Self::Refused(_) | Self::Stopped(_)
        )
    }
}
