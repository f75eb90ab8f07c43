//! The program that the tutorial ends with. It is the whole command line, so it runs the manual's commands too.

include!(concat!(env!("OUT_DIR"), "/tutorial.rs"));
