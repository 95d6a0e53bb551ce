//! One `go`, as the thread that reads commands and the thread that searches both see it.

use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use plyscale_engine::Stop;

use super::request::Go;

pub struct Turn {
    pub go: Go,
    pub received: Instant,
    pub stop: Stop,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// `infinite` or `ponder`: the move must wait for the client's word.
    Held,
    Free,
    Answered,
}

impl Turn {
    pub fn new(go: Go) -> Self {
        let state = Mutex::new(if go.infinite || go.ponder { State::Held } else { State::Free });
        Self { go, received: Instant::now(), stop: Stop::default(), state, changed: Condvar::new() }
    }

    pub fn stop(&self) {
        self.stop.request();
        self.release();
    }

    pub fn ponder_hit(&self) {
        if !self.go.infinite {
            self.release();
        }
    }

    /// Whether the end of input would leave this search running for ever.
    pub fn needs_stopping(&self) -> bool {
        *self.state.lock().unwrap() == State::Held || !self.go.has_limit()
    }

    pub fn is_answered(&self) -> bool {
        *self.state.lock().unwrap() == State::Answered
    }

    /// Waits until a move may be sent, and notes that it is being sent.
    pub fn wait_to_answer(&self) {
        *self
            .changed
            .wait_while(self.state.lock().unwrap(), |state| *state == State::Held)
            .unwrap() = State::Answered;
        self.changed.notify_all();
    }

    /// Stops a pondering search `time` after the hit, since only then does our clock run.
    pub fn stop_after_hit(&self, time: Duration) {
        let state = self
            .changed
            .wait_while(self.state.lock().unwrap(), |state| *state == State::Held)
            .unwrap();
        drop(self.changed.wait_timeout_while(state, time, |state| *state == State::Free).unwrap());
        self.stop.request();
    }

    fn release(&self) {
        let mut state = self.state.lock().unwrap();
        if *state == State::Held {
            *state = State::Free;
            self.changed.notify_all();
        }
    }
}
