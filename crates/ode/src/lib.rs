//! Explicit and implicit steppers with dense output that restart cheaply.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
