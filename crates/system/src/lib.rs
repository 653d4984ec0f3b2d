//! The versioned interface between derived equations and the dalembert runtime.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
