//! A thread's dealings with other ranks: taking their jobs, and sharing deep table entries.

use plyscale_runtime::Worker;
use plyscale_search::{Aborted, Depth, Entry, Searcher};
use plyscale_threads::crew::{Hand, Outreach};

use super::Rank;
use super::message::{Answer, Job, Message};
use super::office::Guest;

impl Outreach for Rank<'_> {
    fn poll(&self, hand: &Hand) {
        if self.is_postman(hand.worker) {
            self.do_post(hand);
        }
    }

    fn opened(&self, hand: &Hand, level: usize) {
        if level < self.lendable_levels {
            self.with_office(hand.worker, |office| {
                office.hint(hand.worker, self.pass.world.rank(), level);
                office.take_heart();
            });
        }
    }

    fn seek(&self, hand: &Hand, searcher: &mut Searcher, lowest: usize) -> bool {
        let worker = hand.worker;
        if self.is_postman(worker) && self.do_post(hand) {
            return true;
        }
        if lowest >= self.lendable_levels || self.has_errand.get(worker) == 0 {
            return false;
        }
        let Some(victim) = self.with_office(worker, |office| office.choose_victim(worker, lowest))
        else {
            return false;
        };
        let mut answer = self.ask(hand, victim, &Message::Ask { thread: worker.index(), lowest });
        let mut is_first = true;
        while let Answer::Job(job) = answer {
            if std::mem::take(&mut is_first) {
                self.spread_word(hand, victim, job.more);
            }
            answer = self.ask(hand, victim, &self.work(hand, searcher, victim, &job));
        }
        true
    }

    /// The postman of several threads can't sleep: any of them may outdate a loan.
    fn park(&self, hand: &Hand) {
        match self.is_postman(hand.worker) {
            false => hand.worker.park(),
            true if self.pass.threads() == 1 => hand.worker.park_for_mail(),
            true => hand.worker.pause(),
        }
    }

    fn probing(&self, hand: &Hand, key: u64, depth: Depth) {
        let worker = hand.worker;
        if self.fetches
            && depth >= self.share_depth
            && let Some(home) = self.other_home(key)
            && worker.probe(key).is_none_or(|known| known.depth() < depth)
            && let Answer::Entry(entry) =
                self.ask(hand, home, &Message::Fetch { thread: worker.index(), key })
        {
            worker.store(key, entry);
        }
    }

    fn stored(&self, hand: &Hand, key: u64, entry: Entry) {
        let (worker, world, message) =
            (hand.worker, self.pass.world, Message::Store { key, entry });
        if entry.depth() < self.share_depth {
            return;
        }
        if !self.fetches {
            let others = (0..world.size()).filter(|&rank| rank != world.rank());
            self.with_office(worker, |office| {
                others.for_each(|rank| office.send(worker, rank, &message))
            });
        } else if let Some(home) = self.other_home(key) {
            self.send(worker, home, &message);
        }
    }
}

impl Rank<'_> {
    fn other_home(&self, key: u64) -> Option<usize> {
        // The high bits choose the bucket, so the home takes low ones.
        let home = key as u32 as usize % self.pass.world.size();
        (home != self.pass.world.rank()).then_some(home)
    }

    /// Sends a request and waits for its answer, which is nothing once the search has ended.
    fn ask(&self, hand: &Hand, rank: usize, request: &Message) -> Answer {
        let worker = hand.worker;
        let collect = |worker: &Worker| {
            self.with_office(worker, |office| {
                office.answers[worker.index()]
                    .take()
                    .or(office.is_closed.then_some(Answer::Nothing))
            })
        };
        worker.waiting(|| {
            self.with_office(worker, |office| {
                office.askers.push(worker.index());
                office.send(worker, rank, request);
            });
            loop {
                self.poll(hand);
                if let Some(answer) = collect(worker) {
                    return answer;
                }
                self.park(hand);
            }
        })
    }

    fn spread_word(&self, hand: &Hand, victim: usize, more: Option<usize>) {
        self.with_office(hand.worker, |office| {
            office.take_heart();
            if let Some(level) = more {
                office.hint(hand.worker, victim, level);
                office.add_lead(victim, level);
            }
        });
        more.inspect(|&level| hand.crew.wake(hand.worker, level, 1));
    }

    /// Searches a job, and returns the message that reports it.
    fn work(&self, hand: &Hand, searcher: &mut Searcher, lender: usize, job: &Job) -> Message {
        let (worker, ticket) = (hand.worker, job.ticket);
        let is_this = |guest: &Guest| (guest.lender, guest.ticket) == (lender, ticket);
        let result = hand.as_guest(job.level, || {
            if self.with_office(worker, |office| {
                office.guests.iter().any(|guest| is_this(guest) && guest.is_aborted)
            }) {
                return Err(Aborted);
            }
            worker.searching(|| {
                let node = searcher.enter(&job.site);
                searcher.search_move(&node, job.candidate, job.progress)
            })
        });
        self.with_office(worker, |office| office.guests.retain(|guest| !is_this(guest)));
        Message::Done { thread: worker.index(), ticket, result: result.into() }
    }
}
