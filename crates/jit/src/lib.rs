//! Turns flat programs into machine code.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
