//! Hard input, under a cap on memory and a watchdog. The ignored tests are the same at full size.

mod cap;
mod growth;
mod limits;
mod mutations;
mod runaways;
mod support;
