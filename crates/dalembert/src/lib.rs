//! Lagrangian modelling: from a YAML mechanism to readable equations, fast code, exact impacts and pictures.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
