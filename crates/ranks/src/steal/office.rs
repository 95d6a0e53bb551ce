//! What the threads of one rank know about the other ranks. One lock guards it, and every send.

use plyscale_runtime::{Communicator, Worker};
use plyscale_search::Work;
use plyscale_threads::crew::Task;

use super::message::{Answer, Message, Ticket};

/// Ranks picked at random that a rank asks for work before it waits for a hint.
const BLIND_ASKS: u32 = 2;
const MOST_LEADS: usize = 4;

/// A task of this rank that another is searching.
pub struct Loan {
    pub ticket: Ticket,
    pub thief: usize,
    pub task: Task,
    pub is_recalled: bool,
}

/// A job of another rank that one of this rank's threads is searching.
pub struct Guest {
    pub lender: usize,
    pub ticket: Ticket,
    pub thread: usize,
    pub level: usize,
    pub is_aborted: bool,
}

pub struct Office<'a> {
    world: &'a dyn Communicator,
    random: fastrand::Rng,
    pub loans: Vec<Loan>,
    next_ticket: Ticket,
    pub guests: Vec<Guest>,
    /// The threads whose request is unanswered, and for each thread, an answer it hasn't collected.
    pub askers: Vec<usize>,
    pub answers: Vec<Option<Answer>>,
    /// Ranks that recently had room, and on which level.
    leads: Vec<(usize, usize)>,
    blind_asks: u32,
    /// The neighbours that want a hint, and those that don't know that this rank wants one. A rank's
    /// neighbours are those of a hypercube, and bit `d` stands for the one along dimension `d`.
    idle_neighbours: u32,
    unaware_neighbours: u32,

    pub sent: u64,
    pub is_closed: bool,
}

impl<'a> Office<'a> {
    pub fn new(world: &'a dyn Communicator, threads: usize, seed: u64) -> Office<'a> {
        let dimensions =
            (0..u32::BITS).filter(|dimension| world.rank() ^ 1 << dimension < world.size());
        let neighbours = dimensions.fold(0, |bits, dimension| bits | 1 << dimension);
        Office {
            world,
            random: fastrand::Rng::with_seed(seed << 32 | world.rank() as u64),
            loans: Vec::new(),
            next_ticket: 0,
            guests: Vec::new(),
            askers: Vec::new(),
            answers: (0..threads).map(|_| None).collect(),
            leads: Vec::new(),
            blind_asks: 0,
            // A pass starts with every rank idle, and they all know it.
            idle_neighbours: neighbours,
            unaware_neighbours: 0,
            sent: 0,
            is_closed: false,
        }
    }

    pub fn send(&mut self, worker: &Worker, to: usize, message: &Message) {
        if !self.is_closed {
            // Encoding a message and decoding it are each like making a move.
            worker.charge(Work::MakeMove, 2);
            self.world.send(to, &postcard::to_stdvec(message).expect("a message is plain data"));
            self.sent += 1;
        }
    }

    pub fn lend(&mut self, thief: usize, task: Task) -> Ticket {
        self.next_ticket = self.next_ticket.wrapping_add(1);
        self.loans.push(Loan { ticket: self.next_ticket, thief, task, is_recalled: false });
        self.next_ticket
    }

    /// Whether an idle thread would find anything to do here.
    pub fn has_errand(&self) -> bool {
        !self.leads.is_empty() || self.blind_asks > 0 || self.unaware_neighbours != 0
    }

    /// Who to ask for a job on level `lowest` or above. With no one left, it asks for hints instead.
    pub fn choose_victim(&mut self, worker: &Worker, lowest: usize) -> Option<usize> {
        let usable = (0..self.leads.len()).filter(|&index| self.leads[index].1 >= lowest);
        if let Some(best) = usable.min_by_key(|&index| self.leads[index].1) {
            return Some(self.leads.remove(best).0);
        }
        if self.blind_asks > 0 {
            self.blind_asks -= 1;
            // The ranks that an owner is waiting for are the likeliest to have work that it may take.
            let thieves = self.loans.iter().map(|loan| loan.thief);
            let other =
                (self.world.rank() + self.random.usize(1..self.world.size())) % self.world.size();
            return Some(self.random.choice(thieves).unwrap_or(other));
        }
        for neighbour in self.neighbours(self.unaware_neighbours) {
            self.send(worker, neighbour, &Message::Idle);
        }
        self.unaware_neighbours = 0;
        None
    }

    /// Work was found, so there is probably more about.
    pub fn take_heart(&mut self) {
        self.blind_asks = BLIND_ASKS;
    }

    pub fn add_lead(&mut self, victim: usize, level: usize) {
        self.leads.retain(|&(known, _)| known != victim);
        self.leads.insert(0, (victim, level));
        self.leads.truncate(MOST_LEADS);
    }

    /// Notes that a neighbour has used up this rank's request for a hint.
    pub fn was_hinted_by(&mut self, neighbour: usize) {
        self.unaware_neighbours |= (neighbour ^ self.world.rank()) as u32;
    }

    pub fn note_idle(&mut self, neighbour: usize) {
        self.idle_neighbours |= (neighbour ^ self.world.rank()) as u32;
    }

    /// Tells the idle neighbours that `victim` has room.
    pub fn hint(&mut self, worker: &Worker, victim: usize, level: usize) {
        for neighbour in self.neighbours(self.idle_neighbours).filter(|&rank| rank != victim) {
            self.idle_neighbours ^= (neighbour ^ self.world.rank()) as u32;
            self.send(worker, neighbour, &Message::Hint { victim, level });
        }
    }

    /// Passes the end of the search down a binomial tree, and sends nothing after that.
    pub fn close(&mut self, worker: &Worker) {
        let (rank, size) = (self.world.rank(), self.world.size());
        let children = (0..u32::BITS)
            .map(|dimension| 1 << dimension)
            .filter(|&step| step > rank && rank + step < size);
        children.for_each(|step| self.send(worker, rank + step, &Message::Finish));
        self.is_closed = true;
    }

    fn neighbours(&self, bits: u32) -> impl Iterator<Item = usize> + use<> {
        let rank = self.world.rank();
        (0..u32::BITS - bits.leading_zeros())
            .filter(move |dimension| bits >> dimension & 1 == 1)
            .map(move |dimension| rank ^ 1 << dimension)
    }
}
