//! Integrates derived mechanisms through contacts and events.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
