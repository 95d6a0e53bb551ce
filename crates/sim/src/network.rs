//! Messages and collective calls between simulated ranks.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use plyscale_runtime::Communicator;

use crate::costs::{Costs, Picos, tree_steps};
use crate::machine::{Core, Machine};

struct Letter {
    arrival: Picos,
    from: usize,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Mailbox {
    /// In order of arrival.
    letters: RefCell<VecDeque<Letter>>,
    listener: Cell<Option<usize>>,
}

/// A group of ranks, and the collective call that they are gathering for.
struct Meeting {
    /// Their ranks in the world.
    members: Vec<usize>,
    /// The workers that have arrived, and the time of the last.
    arrived: Vec<usize>,
    latest: Picos,
    words: Vec<u64>,
    /// The words of the last finished call.
    outcome: Rc<[u64]>,
}

pub(crate) struct Fabric {
    mailboxes: Vec<Mailbox>,
    meetings: RefCell<Vec<Meeting>>,
}

impl Meeting {
    fn of(members: Vec<usize>) -> Meeting {
        Meeting {
            members,
            arrived: Vec::new(),
            latest: 0,
            words: Vec::new(),
            outcome: Rc::default(),
        }
    }
}

impl Fabric {
    pub fn new(ranks: usize) -> Fabric {
        let mailboxes = (0..ranks).map(|_| Mailbox::default()).collect();
        Fabric { mailboxes, meetings: RefCell::new(vec![Meeting::of((0..ranks).collect())]) }
    }
}

impl Machine {
    /// Runs `park` so that a letter for the core's rank ends it too.
    pub fn listen(&self, core: &Core, park: impl FnOnce()) {
        let mailbox = &self.fabric.mailboxes[core.rank];
        mailbox.listener.set(Some(core.worker));
        if let Some(first) = mailbox.letters.borrow().front() {
            self.ring(core.worker, first.arrival);
        }
        park();
        mailbox.listener.set(None);
    }
}

/// One rank's handle on a group.
pub(crate) struct Group {
    meeting: usize,
    rank: usize,
    size: usize,
}

impl Group {
    pub fn world(rank: usize, size: usize) -> Group {
        Group { meeting: 0, rank, size }
    }

    /// Waits for all members. Each adds to the words with `contribute`, the last one `conclude`s
    /// them, and all leave together one `step` for each doubling of their number later.
    fn meet(
        &self,
        length: usize,
        contribute: impl FnOnce(&mut [u64]),
        conclude: impl FnOnce(&mut Vec<Meeting>, &mut [u64]),
        step: impl FnOnce(&Costs, bool) -> Picos,
    ) -> Rc<[u64]> {
        let machine = Machine::current();
        let (scheduler, core) = (&machine.scheduler, machine.running());
        scheduler.catch_up();
        let mut meetings = machine.fabric.meetings.borrow_mut();
        let meeting = &mut meetings[self.meeting];
        meeting.words.resize(length, 0);
        contribute(&mut meeting.words);
        meeting.latest = meeting.latest.max(scheduler.now());
        if meeting.arrived.len() + 1 < self.size {
            meeting.arrived.push(core.worker);
            drop(meetings);
            scheduler.block();
            return machine.fabric.meetings.borrow()[self.meeting].outcome.clone();
        }
        let crosses_nodes =
            meeting.arrived.iter().any(|&worker| machine.cores[worker].node != core.node);
        let end = meeting.latest + step(&core.costs, crosses_nodes) * tree_steps(self.size);
        meeting.arrived.drain(..).for_each(|worker| scheduler.wake(worker, end));
        scheduler.wait_until(end);
        let mut words = std::mem::take(&mut meeting.words);
        conclude(&mut meetings, &mut words);
        meetings[self.meeting].outcome = words.into();
        meetings[self.meeting].outcome.clone()
    }

    fn reduce(&self, words: &mut [u64], combine: fn(u64, u64) -> u64) {
        let contribute = |all: &mut [u64]| {
            all.iter_mut().zip(&*words).for_each(|(all, &own)| *all = combine(*all, own))
        };
        let step = |costs: &Costs, crosses_nodes| {
            costs.latency(crosses_nodes) + costs.transfer(size_of_val(words))
        };
        let outcome = self.meet(words.len(), contribute, |_, _| {}, step);
        words.copy_from_slice(&outcome);
    }
}

impl Communicator for Group {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn split(&self, color: usize) -> Box<dyn Communicator> {
        // Each member's word goes in as its color and comes out as its new meeting and rank.
        let conclude = |meetings: &mut Vec<Meeting>, words: &mut [u64]| {
            let mut by_color = BTreeMap::new();
            for (rank, word) in words.iter_mut().enumerate() {
                let part = *by_color.entry(*word).or_insert_with(|| {
                    meetings.push(Meeting::of(Vec::new()));
                    meetings.len() - 1
                });
                *word = (part as u64) << 32 | meetings[part].members.len() as u64;
                let member = meetings[self.meeting].members[rank];
                meetings[part].members.push(member);
            }
        };
        let word = self.meet(
            self.size,
            |words| words[self.rank] = color as u64,
            conclude,
            |costs, _| costs.split,
        )[self.rank];
        let meeting = (word >> 32) as usize;
        let size = Machine::current().fabric.meetings.borrow()[meeting].members.len();
        Box::new(Group { meeting, rank: word as u32 as usize, size })
    }

    fn max(&self, word: u64) -> u64 {
        let mut words = [word];
        self.reduce(&mut words, u64::max);
        words[0]
    }

    fn sum(&self, words: &mut [u64]) {
        self.reduce(words, u64::wrapping_add);
    }

    fn send(&self, to: usize, message: &[u8]) {
        assert!(self.meeting == 0, "the simulator carries messages in the world only");
        let machine = Machine::current();
        let (scheduler, core) = (&machine.scheduler, machine.running());
        scheduler.catch_up();
        scheduler.charge(core.costs.call + core.costs.transfer(message.len()));
        // The rank's own latency, not its thread's, so that its letters arrive in order.
        let crosses_nodes = machine.cores_of(to)[0].node != core.node;
        let arrival = scheduler.now() + machine.cores_of(core.rank)[0].costs.latency(crosses_nodes);
        let mailbox = &machine.fabric.mailboxes[to];
        let mut letters = mailbox.letters.borrow_mut();
        let place = letters.partition_point(|letter| letter.arrival <= arrival);
        letters.insert(place, Letter { arrival, from: self.rank, bytes: message.to_vec() });
        if let Some(listener) = mailbox.listener.get() {
            machine.ring(listener, arrival);
        }
    }

    fn poll(&self) -> Option<(usize, Vec<u8>)> {
        let machine = Machine::current();
        let (scheduler, core) = (&machine.scheduler, machine.running());
        scheduler.catch_up();
        let now = scheduler.now();
        scheduler.charge(core.costs.call);
        let letter = machine.fabric.mailboxes[core.rank]
            .letters
            .borrow_mut()
            .pop_front_if(|letter| letter.arrival <= now)?;
        Some((letter.from, letter.bytes))
    }
}
