//! Real ranks, through rsmpi.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::point_to_point::MatchedReceiveVec;
use mpi::topology::{Color, SimpleCommunicator};
use mpi::traits::{Communicator as _, CommunicatorCollectives, Destination, Root, Source};

use crate::{Communicator, Stop};

const MAIL_TAG: i32 = 0;
const STOP_TAG: i32 = 1;
/// Sends are buffered, so that two ranks sending to each other can't block.
const SEND_BUFFER_BYTES: usize = 32 << 20;
/// How long a rank sleeps at a time between searches.
const DOZE: Duration = Duration::from_micros(500);
/// How long a failing rank gives the launcher to pass on its message. MPICH's drops what it has
/// not yet read when a job aborts.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// This process's place in an MPI job.
pub struct MpiWorld {
    everyone: Group,
    /// Dropped last, which finalizes MPI.
    _universe: Universe,
}

/// Passes the user's stop from rank 0 to the others: exactly one message each in every search.
/// Its lock is also held during every MPI call, since MPI is started for one caller at a time.
#[derive(Default)]
struct Relay {
    stop: Stop,
    pending: bool,
}

struct Group {
    communicator: SimpleCommunicator,
    rank: usize,
    size: usize,
    relay: Arc<Mutex<Relay>>,
}

// SAFETY: MPI runs at the serialized threading level, under which any thread may use a communicator
// so long as calls don't overlap, and each call holds the relay's lock. Freeing a group doesn't, but
// groups are split only by variants that have one thread.
unsafe impl Sync for Group {}

impl MpiWorld {
    /// Starts MPI. From then on a panic ends the whole job, which would otherwise hang.
    pub fn join() -> Result<MpiWorld, String> {
        let (mut universe, threading) = mpi::initialize_with_threading(mpi::Threading::Serialized)
            .ok_or("MPI was already started")?;
        if threading < mpi::Threading::Serialized {
            return Err("this MPI library was built without thread support".to_owned());
        }
        universe.set_buffer_size(SEND_BUFFER_BYTES);
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            Self::abort();
        }));
        Ok(MpiWorld { everyone: Group::new(universe.world(), Arc::default()), _universe: universe })
    }

    /// Ends every rank.
    pub fn abort() -> ! {
        std::thread::sleep(LAST_WORDS);
        SimpleCommunicator::world().abort(1)
    }

    pub fn library_version() -> Option<String> {
        let text = mpi::environment::library_version().ok()?;
        let first = text.split([',', '\n', '\0']).next()?;
        Some(first.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn everyone(&self) -> &dyn Communicator {
        &self.everyone
    }

    /// The first rank on this machine, this rank's place among those here, and their number.
    pub fn on_this_machine(&self) -> (usize, usize, usize) {
        let local = self.everyone.communicator.split_shared(0);
        let mut first = self.everyone.rank;
        local.process_at_rank(0).broadcast_into(&mut first);
        (first, local.rank() as usize, local.size() as usize)
    }

    /// Rank 0's bytes, on every rank. The others sleep while they wait.
    pub fn broadcast(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let mut length = [bytes.len() as u64];
        self.everyone.reduce(&mut length, SystemOperation::max(), || std::thread::sleep(DOZE));
        bytes.resize(length[0] as usize, 0);
        self.everyone.communicator.process_at_rank(0).broadcast_into(&mut bytes[..]);
        bytes
    }

    /// Every rank's bytes on rank 0, and nothing on the others.
    pub fn gather(&self, bytes: &[u8]) -> Vec<Vec<u8>> {
        let mut lengths = vec![0; self.everyone.size];
        lengths[self.everyone.rank] = bytes.len() as u64;
        self.everyone.sum(&mut lengths);
        let root = self.everyone.communicator.process_at_rank(0);
        if self.everyone.rank > 0 {
            root.gather_varcount_into(bytes);
            return Vec::new();
        }
        let counts: Vec<i32> = lengths.iter().map(|&length| length as i32).collect();
        let starts: Vec<i32> = counts
            .iter()
            .scan(0, |end, count| Some(std::mem::replace(end, *end + count)))
            .collect();
        let mut all = vec![0u8; lengths.iter().sum::<u64>() as usize];
        root.gather_varcount_into_root(
            bytes,
            &mut PartitionMut::new(&mut all[..], &counts[..], &starts[..]),
        );
        starts
            .iter()
            .zip(&counts)
            .map(|(&start, &count)| all[start as usize..][..count as usize].to_vec())
            .collect()
    }

    /// Runs a search during which a stop requested on rank 0 is requested on all ranks.
    pub fn relaying<T>(&self, stop: &Stop, search: impl FnOnce() -> T) -> T {
        *self.everyone.lock() = Relay { stop: stop.clone(), pending: true };
        let result = search();
        let mut relay = self.everyone.lock();
        // Finish the relay whether or not there was a stop, so that no message outlives the search.
        relay.stop = Stop::new();
        relay.stop.request();
        while relay.pending {
            relay.advance();
            std::thread::yield_now();
        }
        result
    }
}

impl Relay {
    fn advance(&mut self) {
        if !self.pending {
            return;
        }
        let world = SimpleCommunicator::world();
        if world.rank() > 0 {
            if let Some(message) =
                world.process_at_rank(0).immediate_matched_probe_with_tag(STOP_TAG)
            {
                message.matched_receive_vec::<u8>();
                self.stop.request();
                self.pending = false;
            }
        } else if self.stop.is_requested() {
            (1..world.size()).for_each(|rank| {
                world.process_at_rank(rank).buffered_send_with_tag(&0u8, STOP_TAG)
            });
            self.pending = false;
        }
    }
}

impl Group {
    fn new(communicator: SimpleCommunicator, relay: Arc<Mutex<Relay>>) -> Group {
        Group {
            rank: communicator.rank() as usize,
            size: communicator.size() as usize,
            communicator,
            relay,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Relay> {
        self.relay.lock().expect("a panic aborts the job")
    }

    /// Never blocks inside MPI, so that a waiting rank 0 can still pass on a stop.
    fn reduce(&self, words: &mut [u64], operation: SystemOperation, pause: impl Fn()) {
        let (mut relay, own) = (self.lock(), words.to_vec());
        mpi::request::scope(|scope| {
            let mut request =
                self.communicator.immediate_all_reduce_into(scope, &own[..], words, operation);
            while let Err(unfinished) = request.test() {
                request = unfinished;
                relay.advance();
                pause();
            }
        });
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
        let _one_call_at_a_time = self.lock();
        let part = self.communicator.split_by_color(Color::with_value(color as i32));
        Box::new(Group::new(part.expect("every rank has a color"), self.relay.clone()))
    }

    fn max(&self, word: u64) -> u64 {
        // Signed and unsigned comparisons agree on these, whichever the library makes.
        assert!(word <= i64::MAX as u64);
        let mut words = [word];
        self.reduce(&mut words, SystemOperation::max(), std::thread::yield_now);
        words[0]
    }

    fn sum(&self, words: &mut [u64]) {
        self.reduce(words, SystemOperation::sum(), std::thread::yield_now);
    }

    fn send(&self, to: usize, message: &[u8]) {
        let _one_call_at_a_time = self.lock();
        self.communicator.process_at_rank(to as i32).buffered_send_with_tag(message, MAIL_TAG);
    }

    fn poll(&self) -> Option<(usize, Vec<u8>)> {
        let _one_call_at_a_time = self.lock();
        let message = self.communicator.any_process().immediate_matched_probe_with_tag(MAIL_TAG)?;
        let (bytes, status) = message.matched_receive_vec();
        Some((status.source_rank() as usize, bytes))
    }

    fn relay_stop(&self) {
        self.lock().advance();
    }
}
