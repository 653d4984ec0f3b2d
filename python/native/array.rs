//! Real numbers in any shape, from whatever NumPy can make them of.

use dalembert::Message;
use numpy::{
    PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use crate::failure::exception;

/// Its entries lie in memory row by row.
pub(crate) struct Array<'py>(PyReadonlyArrayDyn<'py, f64>);

impl<'py> Array<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub(crate) fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    pub(crate) fn entries(&self) -> &[f64] {
        self.0.as_slice().expect("it is contiguous and aligned")
    }
}

impl<'py> FromPyObject<'_, 'py> for Array<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(array) = object.cast::<PyArrayDyn<f64>>()
            && array.is_c_contiguous()
            && array.is_aligned()
        {
            return Ok(Self(array.try_readonly()?));
        }
        let given = object.py().import("numpy")?.call_method1("asarray", (object,))?.cast_into::<PyUntypedArray>()?;
        // A cast would drop an imaginary part, and read text and dates as numbers.
        if !b"fiubO".contains(&given.dtype().kind()) {
            let error = Message::error(format!("an array holds values of the type {}", given.dtype()));
            return Err(exception(object.py(), &error.with_remedy("give real numbers").into()));
        }
        Ok(Self(given.call_method1("astype", ("float64", "C"))?.cast_into::<PyArrayDyn<f64>>()?.try_readonly()?))
    }
}
