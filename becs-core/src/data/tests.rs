//! Reading, parsing and writing together.
