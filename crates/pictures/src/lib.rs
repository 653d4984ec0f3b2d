//! Draws charts, scenes and animations with no system library or font.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
