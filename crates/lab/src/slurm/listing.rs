//! Reading what SLURM's commands print.

/// The columns that [`queue_entry`] reads.
pub const QUEUE_FORMAT: &str = "%j|%F|%K|%T|%M|%N|%r";
/// The columns that [`account_entry`] reads.
pub const ACCOUNT_FORMAT: &str = "JobName,JobID,State,Elapsed";
/// The columns that [`partitions`] reads.
pub const PARTITION_FORMAT: &str = "%P|%X|%Y|%D|%s|%l";

/// The states that a job never leaves by itself. Any other, known or not, counts as live.
const FINAL_STATES: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];

/// One line about a job, from `squeue` or `sacct`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub name: String,
    /// That of the whole array, for an element of one.
    pub id: u64,
    /// `None` for a plain job, and for all the elements of an array that have no line of their own.
    pub index: Option<usize>,
    pub state: String,
    pub seconds: u64,
    pub nodes: String,
    pub reason: String,
}

impl Entry {
    pub fn is_live(&self) -> bool {
        !FINAL_STATES.contains(&self.state.as_str())
    }
}

/// A partition as `sinfo` describes it.
#[derive(Clone, Debug, PartialEq)]
pub struct PartitionFacts {
    pub name: String,
    pub is_default: bool,
    /// Of its smallest node.
    pub cores_per_node: usize,
    /// For one job.
    pub max_nodes: usize,
    pub max_minutes: Option<u64>,
}

fn columns<const N: usize>(line: &str) -> Option<[&str; N]> {
    line.splitn(N, '|').map(str::trim).collect::<Vec<_>>().try_into().ok()
}

pub fn queue_entry(line: &str) -> Option<Entry> {
    let [name, id, index, state, elapsed, nodes, reason] = columns(line)?;
    Some(Entry {
        name: name.into(),
        id: id.parse().ok()?,
        index: index.parse().ok(),
        state: state.into(),
        // It is `INVALID` where clocks disagree.
        seconds: seconds_of(elapsed).unwrap_or(0),
        nodes: nodes.into(),
        reason: reason.into(),
    })
}

/// Ids show as `5`, `5_3` or `5_[0-5%2]`. Steps, such as `5_3.batch`, are left out.
pub fn account_entry(line: &str) -> Option<Entry> {
    let [name, id, state, elapsed] = columns::<4>(line).filter(|[_, id, ..]| !id.contains('.'))?;
    let (id, index) = id.split_once('_').unwrap_or((id, ""));
    Some(Entry {
        name: name.into(),
        id: id.parse().ok()?,
        index: index.parse().ok(),
        // As in `CANCELLED by 0`.
        state: state.split(' ').next()?.into(),
        seconds: seconds_of(elapsed).unwrap_or(0),
        ..Entry::default()
    })
}

/// A script's label, then what `sbatch --parsable` said of it: a job id, and perhaps `;CLUSTER`.
pub fn sent_entry(line: &str) -> Option<(&str, u64, Option<&str>)> {
    let (label, answer) = line.split_once(' ')?;
    let (id, cluster) = answer.split_once(';').unwrap_or((answer, ""));
    Some((label, id.trim().parse().ok()?, Some(cluster.trim()).filter(|name| !name.is_empty())))
}

/// `sinfo` gives a partition a line for each kind of node in it.
pub fn partitions(text: &str) -> Vec<PartitionFacts> {
    let number = |word: &str| {
        word.trim_end_matches('+').parse::<u16>().ok().map(usize::from).filter(|&n| n > 0)
    };
    let read = |line| {
        let [name, sockets, cores, nodes, job_size, time] = columns(line)?;
        let facts = PartitionFacts {
            name: name.trim_end_matches('*').into(),
            is_default: name.ends_with('*'),
            cores_per_node: number(sockets)? * number(cores)?,
            max_nodes: number(nodes)?,
            max_minutes: seconds_of(time).map(|seconds| seconds / 60),
        };
        Some((facts, job_size.rsplit('-').next().and_then(number).unwrap_or(usize::MAX)))
    };
    let mut all: Vec<PartitionFacts> = Vec::new();
    for (facts, most) in text.lines().filter_map(read) {
        match all.iter_mut().find(|known| known.name == facts.name) {
            Some(known) => {
                known.cores_per_node = known.cores_per_node.min(facts.cores_per_node);
                known.max_nodes = (known.max_nodes + facts.max_nodes).min(most);
            }
            None => all.push(PartitionFacts { max_nodes: facts.max_nodes.min(most), ..facts }),
        }
    }
    all
}

/// Reads `[[DAYS-]HOURS:]MINUTES:SECONDS`.
pub fn seconds_of(text: &str) -> Option<u64> {
    let number = |word: &str| word.parse::<u32>().ok().map(u64::from);
    let (days, time) = text.split_once('-').unwrap_or(("0", text));
    let parts = time.split(':').map(number).collect::<Option<Vec<_>>>()?;
    let ([hours, minutes, seconds], days) = match parts[..] {
        [minutes, seconds] => ([0, minutes, seconds], number(days)?),
        _ => (parts.try_into().ok()?, number(days)?),
    };
    Some(((days * 24 + hours) * 60 + minutes) * 60 + seconds)
}

/// A time limit as `HOURS:MINUTES:SECONDS`.
pub fn clock(minutes: u64) -> String {
    format!("{}:{:02}:00", minutes / 60, minutes % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUEUE: &str = "p-2|5|3|PENDING|0:00||ReqNodeNotAvail, UnavailableNodes:r[1-2]";
    const ACCOUNT: &str = "p-2|5_3|CANCELLED by 0|1-02:03:04";
    const SENT: &str = "2-measure 51;bridges2";
    const PARTITIONS: &str = "RM*|2|64|3|1-infinite|3-00:00:00\nRM*|2|32+|4|1-infinite|3-00:00:00\nsmall|2|64|9|1|infinite";

    #[test]
    fn ids_states_and_times_read_in_all_their_forms() {
        let waiting = queue_entry(QUEUE).unwrap();
        assert_eq!((waiting.id, waiting.index, waiting.is_live()), (5, Some(3), true));
        assert_eq!(waiting.reason, "ReqNodeNotAvail, UnavailableNodes:r[1-2]");
        assert_eq!(queue_entry("p|7|N/A|COMPLETING|1:05|r1|None").unwrap().seconds, 65);
        assert_eq!(queue_entry("CLUSTER: bridges2"), None);

        let cancelled = account_entry(ACCOUNT).unwrap();
        assert_eq!(
            (cancelled.index, cancelled.seconds, cancelled.is_live()),
            (Some(3), 93_784, false)
        );
        assert_eq!(
            account_entry("p|5_[0-5%2]|PENDING|00:00:00").map(|e| (e.id, e.index)),
            Some((5, None))
        );
        assert_eq!(account_entry("batch|5_3.batch|FAILED|00:00:09"), None);

        assert_eq!(sent_entry(SENT), Some(("2-measure", 51, Some("bridges2"))));
        assert_eq!(sent_entry("1-check 50"), Some(("1-check", 50, None)));
        assert_eq!(sent_entry("1-check sbatch: error; try later"), None);
    }

    #[test]
    fn a_partition_is_as_small_as_its_smallest_node() {
        let limits = |facts: PartitionFacts| {
            (facts.is_default, facts.cores_per_node, facts.max_nodes, facts.max_minutes)
        };
        let found: Vec<_> = partitions(PARTITIONS).into_iter().map(limits).collect();
        assert_eq!(found, [(true, 64, 7, Some(72 * 60)), (false, 128, 1, None)]);
    }

    #[test]
    fn mangled_lines_are_read_or_left_out() {
        let pieces = "|,-,:,_,;, ,*,+,.,[,\n,\r,é,0,,65535,4294967295,99999999999999999999";
        let pieces: Vec<_> = pieces.split(',').collect();
        let (mut random, mut read) = (fastrand::Rng::with_seed(2), [0; 4]);
        for _ in 0..10_000 {
            let sample = random.choice([QUEUE, ACCOUNT, PARTITIONS, SENT]).unwrap();
            let mut letters: Vec<_> = sample.split_inclusive(|_| true).collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..letters.len());
                letters[at] = pieces[random.usize(..pieces.len())];
            }
            let text = letters.concat();
            for (kind, entry) in [queue_entry(&text), account_entry(&text)].into_iter().enumerate()
            {
                let Some(entry) = entry else { continue };
                assert!(
                    text.contains(&entry.state) && text.contains(&entry.id.to_string()),
                    "{text}"
                );
                // A damaged state must not make a job seem to have ended.
                assert!(entry.is_live() || entry.state == "CANCELLED", "{text}");
                read[kind] += 1;
            }
            for facts in partitions(&text) {
                assert!(facts.cores_per_node > 0 && facts.max_nodes > 0, "{text}");
                read[2] += 1;
            }
            if let Some((label, id, cluster)) = sent_entry(&text) {
                assert!(text.starts_with(label) && text.contains(&id.to_string()), "{text}");
                assert_ne!(cluster, Some(""));
                read[3] += 1;
            }
        }
        assert!(read.iter().all(|&count| count > 500), "{read:?}");
    }
}
