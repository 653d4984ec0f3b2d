//! Derives the equations of motion and impact maps of a dalembert model.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
