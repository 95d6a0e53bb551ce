//! The message-passing search variants of plyscale.
