//! Work that the page hands to its worker, and the messages between the two.

use serde::{Deserialize, Serialize};

use super::export::json;
use super::form::Inputs;
use super::plan::Plan;
use super::report::Answer;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub job: Job,
    /// The worker reads the raw text for itself, with the same code as the page.
    pub inputs: Inputs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    Json,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has started. A request sent any sooner would be lost.
    Ready,
    File(String),
    Refused(Answer),
}

impl Request {
    pub fn run(&self) -> Reply {
        let reply = Plan::read(&self.inputs).map(|plan| match self.job {
            Job::Json => Reply::File(json::plan(&plan.policy, &plan.schedule)),
        });
        reply.unwrap_or_else(Reply::Refused)
    }
}
