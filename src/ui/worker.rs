//! A line to a Web Worker of its own, on which the newest request wins.
//!
//! The worker starts at the first request. A request that arrives while another runs waits for it
//! briefly, since most end sooner than a new worker would start; after that the worker is replaced.
//! A request that the worker defers is sent again when the worker is ready for it.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Url, Worker};

use crate::core::job::{Reply, Request};
use crate::core::report::Answer;

const SCRIPT: &str = "worker_loader.js";
const PATIENCE: Duration = Duration::from_millis(120);
/// For a worker that has the grammars, or a part of them, which its successor would load again.
const PATIENCE_WITH_GRAMMARS: Duration = Duration::from_secs(2);
/// A download that stalls reports no error, so silence has to count as one.
const START_LIMIT: Duration = Duration::from_secs(30);

#[wasm_bindgen]
extern "C" {
    /// The page's own script, beside which lies the worker of the same release.
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static PAGE_SCRIPT: String;
}

#[derive(Clone, Copy)]
pub struct Channel {
    line: StoredValue<Line, LocalStorage>,
    on_reply: UnsyncCallback<Reply>,
}

#[derive(Default)]
struct Line {
    connection: Option<Connection>,
    phase: Phase,
    waiting: Option<Request>,
    /// The request that the worker is running, or has deferred.
    posted: Option<Request>,
    has_grammars: bool,
    /// Counts starts and requests, so that a timer can tell whether its own is still the latest.
    turn: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Stopped,
    Starting,
    Idle,
    Working,
}

struct Connection {
    worker: Worker,
    _listeners: [Closure<dyn Fn(JsValue)>; 2],
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

impl Channel {
    /// `on_reply` hears only of the latest request. The worker ends with the calling component.
    pub fn new(on_reply: impl Fn(Reply) + 'static) -> Self {
        Self {
            line: StoredValue::new_local(Line::default()),
            on_reply: UnsyncCallback::new(on_reply),
        }
    }

    pub fn send(self, request: Request) {
        let was_waiting = self.line.write_value().waiting.replace(request).is_some();
        let phase = self.line.read_value().phase;
        match phase {
            Phase::Stopped => self.start(),
            // After the page's own update, which a worker that woke now could take the core from.
            Phase::Idle => self.unless_moved_on(Duration::ZERO, Self::post_waiting),
            Phase::Working if !was_waiting => self.unless_moved_on(self.patience(), Self::start),
            Phase::Working | Phase::Starting => {}
        }
    }

    pub fn stop(self) {
        self.break_off(Answer {
            headline: "Stopped.".into(),
            detail: "The next edit starts a new run.".into(),
        });
    }

    /// Drops any request, with no reply.
    pub fn cancel(self) {
        self.line
            .update_value(|line| (line.waiting, line.posted) = (None, None));
        if self.line.read_value().phase == Phase::Working {
            self.enter(Phase::Stopped);
        }
    }

    fn patience(self) -> Duration {
        if self.line.read_value().has_grammars {
            PATIENCE_WITH_GRAMMARS
        } else {
            PATIENCE
        }
    }

    fn start(self) {
        self.line.write_value().has_grammars = false;
        let script = PAGE_SCRIPT.with(|base| Url::new_with_base(SCRIPT, base));
        let Ok(worker) = script.and_then(|script| Worker::new(&script.href())) else {
            return self.fail();
        };
        let on_message = Closure::new(move |event: JsValue| {
            match serde_wasm_bindgen::from_value(event.unchecked_into::<MessageEvent>().data()) {
                Ok(reply) => self.receive(reply),
                Err(_) => self.fail(),
            }
        });
        let on_error = Closure::new(move |_| self.fail());
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        self.line.write_value().connection = Some(Connection {
            worker,
            _listeners: [on_message, on_error],
        });
        self.enter(Phase::Starting);
        self.unless_moved_on(START_LIMIT, Self::fail);
    }

    fn receive(self, reply: Reply) {
        let (phase, is_wanted) = self
            .line
            .with_value(|line| (line.phase, line.posted.is_some() && line.waiting.is_none()));
        match reply {
            // The worker will come to that request with its download behind it.
            Reply::Ready if phase == Phase::Working => {}
            Reply::Ready => {
                self.line.update_value(|line| {
                    line.waiting = line.waiting.take().or(line.posted.take());
                });
                self.post_waiting();
            }
            Reply::Deferred => {
                self.line.write_value().has_grammars = true;
                self.post_waiting();
            }
            // A browser remembers that a script failed to load, so only a new worker can try again.
            Reply::Stopped(why) if is_wanted => self.break_off(why),
            reply => {
                if reply.is_last() {
                    self.line.write_value().posted = None;
                    self.post_waiting();
                }
                if is_wanted {
                    self.on_reply.run(reply);
                }
            }
        }
    }

    /// The worker is free.
    fn post_waiting(self) {
        let Some(request) = self.line.write_value().waiting.take() else {
            return self.enter(Phase::Idle);
        };
        self.enter(Phase::Working);
        let message = serde_wasm_bindgen::to_value(&request).unwrap_throw();
        let mut line = self.line.write_value();
        line.posted = Some(request);
        if let Some(connection) = &line.connection {
            connection.worker.post_message(&message).unwrap_throw();
        }
    }

    fn fail(self) {
        self.break_off(Answer {
            headline: "The background calculation stopped.".into(),
            detail:
                "It could not be loaded, or it ran out of memory. The next edit starts another."
                    .into(),
        });
    }

    fn break_off(self, why: Answer) {
        self.line.write_value().waiting = None;
        self.enter(Phase::Stopped);
        self.on_reply.run(Reply::Stopped(why));
    }

    fn enter(self, phase: Phase) {
        let mut line = self.line.write_value();
        line.phase = phase;
        line.turn += 1;
        if phase == Phase::Stopped {
            line.connection = None;
        }
    }

    fn unless_moved_on(self, delay: Duration, act: fn(Self)) {
        let turn = self.line.read_value().turn;
        let check = move || {
            if self.line.try_with_value(|line| line.turn) == Some(turn) {
                act(self);
            }
        };
        set_timeout(check, delay);
    }
}
