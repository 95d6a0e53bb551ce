//! The simulated machine, with no search on it.

use std::sync::Mutex;
use std::time::Duration;

use plyscale_runtime::{Address, Communicator, Placement, Team};
use plyscale_search::{Work, WorkDone};
use plyscale_sim::{Profile, Simulation};

const BRIDGES2: &str = include_str!("../profiles/bridges2.toml");

fn bridges2() -> Profile {
    Profile::load("bridges2").unwrap()
}

fn run<T>(
    profile: &Profile,
    (ranks, threads): (usize, usize),
    job: impl Fn(&dyn Team, &dyn Communicator) -> T,
) -> Vec<T> {
    let placement = Placement::Compact;
    Simulation { profile, ranks, threads, placement, seed: 3, models_caches: false }.run(&job).0
}

fn receive(team: &dyn Team, world: &dyn Communicator) -> (usize, Vec<u8>) {
    loop {
        match world.poll() {
            Some(mail) => return mail,
            None => team.on_caller(&mut |member| member.park_for_mail()),
        }
    }
}

#[test]
fn collectives_are_right_at_any_size() {
    for ranks in [1, 2, 3, 7, 34, 4096] {
        let results = run(&bridges2(), (ranks, 1), |_, world| {
            let third = world.split(world.rank() % 3);
            let mut count = [1];
            third.sum(&mut count);
            (world.max(world.rank() as u64) as usize, third.rank(), third.size(), count[0] as usize)
        });
        for (rank, result) in results.into_iter().enumerate() {
            let size = (rank % 3..ranks).step_by(3).count();
            assert_eq!(result, (ranks - 1, rank / 3, size, size));
        }
    }
}

#[test]
fn a_short_message_does_not_overtake_a_long_one() {
    let lengths = [1 << 20, 1, 1 << 10, 2];
    let received = run(&bridges2(), (2, 1), |team, world| match world.rank() {
        0 => lengths.map(|length| (world.send(1, &vec![0; length]), length).1),
        _ => lengths.map(|_| receive(team, world).1.len()),
    });
    assert_eq!(received[1], lengths);
}

#[test]
fn a_message_takes_the_latency_of_its_route() {
    let mut profile = bridges2();
    (profile.network.within_node_ns, profile.network.between_nodes_ns) = (1e5, 1e6);
    let arrivals = run(&profile, (256, 1), |team, world| {
        match world.rank() {
            0 => [1, 255].into_iter().for_each(|to| world.send(to, &[0])),
            1 | 255 => drop(receive(team, world)),
            _ => {}
        }
        team.now().as_nanos()
    });
    assert!((97_000..103_000).contains(&arrivals[1]), "{}", arrivals[1]);
    assert!((970_000..1_030_000).contains(&arrivals[255]), "{}", arrivals[255]);
}

/// How long 16 threads take to do a millisecond's work each, under the lock that each is given.
fn time_under(lock_of: fn(usize) -> Address) -> (Duration, Duration) {
    let mut profile = bridges2();
    profile.work_ns.insert("make_move".to_owned(), 1e6);
    run(&profile, (1, 16), |team, _| {
        let queued = Mutex::new(Duration::ZERO);
        team.on_each(&|member| {
            let lock = lock_of(member.index());
            let wait = member.acquire(lock);
            member.meter().unwrap().work(&WorkDone::of(Work::MakeMove, 1));
            member.release(lock);
            *queued.lock().unwrap() += wait;
        });
        (team.now(), queued.into_inner().unwrap())
    })[0]
}

#[test]
fn a_lock_serves_one_thread_at_a_time() {
    let millis = |time: Duration| (time.as_secs_f64() * 1e3).round();
    let (own, queued) = time_under(|index| Address(0).plus_lines(index));
    assert_eq!((millis(own), millis(queued)), (1.0, 0.0));
    let (shared, queued) = time_under(|_| Address(0));
    assert_eq!(millis(shared), 16.0);
    // The threads wait 0, 1, ... 15 turns.
    assert!((117.0..=123.0).contains(&millis(queued)), "{queued:?}");
}

#[test]
#[should_panic(expected = "deadlock")]
fn a_collective_that_one_rank_skips_is_a_deadlock() {
    run(&bridges2(), (3, 1), |_, world| (world.rank() > 0).then(|| world.max(0)));
}

#[test]
fn a_mangled_profile_is_refused_in_one_line_or_can_run() {
    let pieces =
        ["", "0", "9999999999", "-", ".", "e9", "nan", "\"", "\n", "[", "=", "#", "é", "\0"];
    let (random, mut refused) = (&mut fastrand::Rng::with_seed(4), 0);
    for _ in 0..1500 {
        let mut text = BRIDGES2.to_owned();
        let start = random.usize(..text.len() - 4);
        text.replace_range(start..start + random.usize(..4), pieces[random.usize(..pieces.len())]);
        match Profile::parse("mine.toml", &text) {
            Ok(profile) => assert_eq!(run(&profile, (2, 1), |_, world| world.max(7)), [7, 7]),
            Err(cause) => {
                assert!(cause.starts_with("mine.toml") && cause.lines().count() == 1, "{cause:?}");
                refused += 1;
            }
        }
    }
    assert!((100..1400).contains(&refused), "{refused}");
}
