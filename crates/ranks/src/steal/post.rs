//! Answering the mail. One thread of each rank does it, and never waits while it does.

use plyscale_runtime::Worker;
use plyscale_threads::crew::{Hand, Task};

use super::Rank;
use super::message::{Answer, Job, Message};
use super::office::{Guest, Office};

impl Rank<'_> {
    /// Handles all mail that has arrived, and recalls the loans that have lost their worth. Says
    /// whether there was any mail.
    pub(super) fn do_post(&self, hand: &Hand) -> bool {
        let (crew, worker) = (hand.crew, hand.worker);
        let mut had_mail = false;
        while let Some((sender, message)) = self.receive(worker) {
            self.handle(hand, sender, message);
            had_mail = true;
        }
        if self.loans_out.get(worker) > 0 {
            self.with_office(worker, |office| {
                for index in 0..office.loans.len() {
                    let loan = &mut office.loans[index];
                    if !loan.is_recalled && !crew.wants(worker, &loan.task) {
                        loan.is_recalled = true;
                        let (thief, ticket) = (loan.thief, loan.ticket);
                        office.send(worker, thief, &Message::Abort { ticket });
                    }
                }
            });
        }
        had_mail
    }

    fn receive(&self, worker: &Worker) -> Option<(usize, Message)> {
        let (sender, bytes) = self.pass.world.poll()?;
        self.received.add(worker, 1);
        Some((sender, postcard::from_bytes(&bytes).expect("all ranks run the same program")))
    }

    fn handle(&self, hand: &Hand, sender: usize, message: Message) {
        let (crew, worker) = (hand.crew, hand.worker);
        match message {
            Message::Ask { thread, lowest } => {
                let task = crew.take(worker, lowest..self.lendable_levels);
                self.lend(hand, sender, thread, task);
            }
            Message::Done { thread, ticket, result } => {
                let loan = self.with_office(worker, |office| {
                    let index = office.loans.iter().position(|loan| loan.ticket == ticket);
                    office.loans.swap_remove(index.expect("a job is done once"))
                });
                self.loans_out.add(worker, u64::MAX);
                self.lend(hand, sender, thread, crew.finish(worker, loan.task, *result));
            }
            Message::Fetch { thread, key } => {
                let answer = worker.probe(key).map_or(Answer::Nothing, Answer::Entry);
                self.send(worker, sender, &Message::Answer { thread, answer });
            }
            Message::Answer { thread, answer } => {
                self.with_office(worker, |office| accept(office, sender, thread, answer));
                if thread != worker.index() {
                    worker.unpark(thread);
                }
            }
            Message::Abort { ticket } => self.with_office(worker, |office| {
                if let Some(guest) = office
                    .guests
                    .iter_mut()
                    .find(|guest| (guest.lender, guest.ticket) == (sender, ticket))
                {
                    guest.is_aborted = true;
                    hand.abort_guest(guest.thread, guest.level);
                }
            }),
            Message::Idle => {
                let room = crew.room_on(worker, 0..self.lendable_levels);
                self.with_office(worker, |office| {
                    office.note_idle(sender);
                    room.inspect(|&level| office.hint(worker, self.pass.world.rank(), level));
                });
            }
            Message::Hint { victim, level } => {
                self.with_office(worker, |office| {
                    office.was_hinted_by(sender);
                    office.add_lead(victim, level);
                });
                crew.wake(worker, level, 1);
            }
            Message::Store { key, entry } => worker.store(key, entry),
            Message::Finish => {
                self.close(worker);
                crew.dismiss(worker);
            }
        }
    }

    fn lend(&self, hand: &Hand, thief: usize, thread: usize, task: Option<Task>) {
        let (crew, worker) = (hand.crew, hand.worker);
        let Some(task) = task else {
            return self.send(worker, thief, &Message::Answer { thread, answer: Answer::Nothing });
        };
        self.loans_out.add(worker, 1);
        let (level, more) = (crew.level_of(&task), crew.room_on(worker, 0..self.lendable_levels));
        let (site, candidate, progress) = (task.site().clone(), task.candidate, task.progress);
        self.with_office(worker, |office| {
            let job =
                Job { ticket: office.lend(thief, task), level, site, candidate, progress, more };
            office.send(
                worker,
                thief,
                &Message::Answer { thread, answer: Answer::Job(job.into()) },
            );
        });
    }

    /// Takes in what is still on its way after every rank has stopped sending.
    pub(super) fn drain(&self, worker: &Worker) {
        let sent = self.with_office(worker, |office| office.sent);
        loop {
            while let Some((_, message)) = self.receive(worker) {
                if let Message::Store { key, entry } = message {
                    worker.store(key, entry);
                }
            }
            let mut in_flight = [sent.wrapping_sub(self.received.get(worker))];
            self.pass.world.sum(&mut in_flight);
            if in_flight == [0] {
                return;
            }
        }
    }
}

fn accept(office: &mut Office, lender: usize, thread: usize, answer: Answer) {
    if let Answer::Job(job) = &answer {
        office.guests.push(Guest {
            lender,
            ticket: job.ticket,
            thread,
            level: job.level,
            is_aborted: false,
        });
    }
    office.askers.retain(|&asker| asker != thread);
    office.answers[thread] = Some(answer);
}
