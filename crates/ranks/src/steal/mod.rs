//! `mpi-steal`: young brothers wait across ranks.
//!
//! Each rank is a crew of threads, as in `ybwc`, and lends the moves of its deeper split points to
//! ranks that ask. A rank that finds no work tells its neighbours on a hypercube and waits for their
//! hints, so idle ranks don't pester busy ones (the lifelines of Saraswat and others, 2011).

mod message;
mod office;
mod post;
mod thief;

use message::Message;
use office::Office;
use plyscale_runtime::{Counter, Family, Kind, Lock, Pass, Setting, Variant, Worker};
use plyscale_search::{Depth, Finding, Searched};
use plyscale_threads::crew::{Crew, Hand};
use plyscale_threads::{SPLIT_DEPTH, young_brothers_wait};

pub const MPI_STEAL: Variant = Variant {
    name: "mpi-steal",
    about: "young brothers wait across ranks, by work stealing",
    family: Family::Ranks,
    needs_table: false,
    simulates: true,
    settings: &[
        Setting {
            name: "threads",
            about: "threads in each rank",
            kind: Kind::Number { default: 1, min: 1, max: 4096 },
        },
        SPLIT_DEPTH,
    ],
    search,
};

/// With this many threads in a rank, one does nothing but answer the mail.
const FULL_TIME_POSTMAN: usize = 16;

/// Up to this many ranks, a deep entry is sent to all. With more it goes to the position's home rank,
/// and is fetched from there: a round trip costs far less than the subtree that it may spare, and
/// unlike a broadcast it doesn't grow with the ranks.
const MOST_RANKS_TO_BROADCAST: usize = 8;

/// What the threads of one rank share besides their crew.
struct Rank<'a> {
    pass: &'a Pass<'a>,
    office: Lock<Office<'a>>,
    /// Copies of what the office knows, so that most looks need no lock.
    has_errand: Counter,
    loans_out: Counter,
    received: Counter,
    /// Points on levels under this have moves that are worth a message.
    lendable_levels: usize,
    /// The least depth of the table entries that ranks share.
    share_depth: Depth,
    /// Whether shared entries are kept at home and fetched, rather than sent to all.
    fetches: bool,
}

fn search(pass: &Pass) -> Searched<Option<Finding>> {
    let policy = young_brothers_wait(pass);
    let crew = Crew::new(pass, policy);
    if pass.world.size() == 1 {
        return crew.search().map(Some);
    }
    // The more threads a rank has, the larger the jobs that it takes to keep them busy.
    let local_levels = pass.threads().ilog2() as usize / 3;
    let fetches = pass.world.size() > MOST_RANKS_TO_BROADCAST;
    let rank = Rank {
        pass,
        office: Lock::new(
            pass.allocate(1),
            Office::new(pass.world, pass.threads(), pass.depth.0 as u64),
        ),
        has_errand: Counter::new(pass.allocate(1)),
        loans_out: Counter::new(pass.allocate(1)),
        received: Counter::new(pass.allocate(1)),
        lendable_levels: crew.levels().saturating_sub(local_levels),
        share_depth: policy.split_depth + local_levels as i32 + i32::from(fetches),
        fetches,
    };
    let help = |worker: &Worker| rank.help(&Hand::new(&crew, worker, &rank));
    let lead = |worker: &Worker| {
        if pass.world.rank() > 0 {
            help(worker);
            return None;
        }
        let result = Hand::new(&crew, worker, &rank).lead();
        rank.close(worker);
        Some(result)
    };
    let result = pass.lead_and_help(lead, help);
    pass.on_this_thread(|worker| worker.waiting(|| rank.drain(worker)));
    result.transpose()
}

impl<'a> Rank<'a> {
    fn is_postman(&self, worker: &Worker) -> bool {
        worker.index() == self.pass.threads() - 1
    }

    fn help(&self, hand: &Hand) {
        if !self.is_postman(hand.worker) || self.pass.threads() < FULL_TIME_POSTMAN {
            return hand.serve();
        }
        hand.worker.waiting(|| {
            while !hand.crew.is_dismissed(hand.worker) {
                self.do_post(hand);
                hand.worker.pause();
            }
        });
    }

    fn with_office<T>(&self, worker: &Worker, section: impl FnOnce(&mut Office<'a>) -> T) -> T {
        self.office.with(worker, |office| {
            let had_errand = office.has_errand();
            let result = section(office);
            if office.has_errand() != had_errand {
                self.has_errand.set(worker, (!had_errand).into());
            }
            result
        })
    }

    fn send(&self, worker: &Worker, to: usize, message: &Message) {
        self.with_office(worker, |office| office.send(worker, to, message));
    }

    /// Ends the pass here and on the ranks below, and frees the threads that wait for an answer.
    fn close(&self, worker: &Worker) {
        let waiting = self.with_office(worker, |office| {
            office.close(worker);
            std::mem::take(&mut office.askers)
        });
        waiting
            .into_iter()
            .filter(|&thread| thread != worker.index())
            .for_each(|thread| worker.unpark(thread));
    }
}
