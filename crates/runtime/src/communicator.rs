/// A group of ranks, real or simulated. Every rank of the group must make the same collective calls
/// ([`split`](Self::split), [`max`](Self::max), [`sum`](Self::sum)) in the same order.
pub trait Communicator: Sync {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// The group of the ranks that pass the same `color`, in their present order.
    fn split(&self, color: usize) -> Box<dyn Communicator>;

    /// The greatest of all ranks' words, which must be under 2⁶³.
    fn max(&self, word: u64) -> u64;

    /// Replaces each word by its sum over all ranks.
    fn sum(&self, words: &mut [u64]);

    /// Sends without waiting. Messages from one rank to another arrive in order.
    fn send(&self, to: usize, message: &[u8]);

    /// A message that has arrived, and its sender.
    fn poll(&self) -> Option<(usize, Vec<u8>)>;

    /// Passes on a stop that the user asked of rank 0.
    fn relay_stop(&self) {}
}
