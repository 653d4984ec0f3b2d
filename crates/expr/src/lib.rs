//! An interned graph of scalar expressions, and the flat programs made from it.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
