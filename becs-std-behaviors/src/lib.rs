//! BECS.
