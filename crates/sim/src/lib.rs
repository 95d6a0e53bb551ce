//! Teams and communicators in virtual time, with network and cache models.
