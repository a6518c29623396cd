//! A number for each operation, such as its size.

use prefetch_index::prefetch_index;

use super::{Operation, memory};
use crate::diagnostic::Problem;

/// Stored in the smallest form that holds the numbers seen so far.
#[derive(Debug, Default)]
pub(super) enum Column<T> {
    #[default]
    Empty,
    Same(T),
    ByKey(Vec<T>),
    ByOperation(Vec<T>),
}

impl<T: Copy + Default + PartialEq> Column<T> {
    /// The column whose number at each index of `operations` is `number(index)`.
    pub fn of(operations: &[Operation], mut number: impl FnMut(usize) -> T) -> Result<Self, Problem> {
        let mut column = Self::Empty;
        for (index, operation) in operations.iter().enumerate() {
            column.push(&operations[..index], operation.key(), number(index))?;
        }
        Ok(column)
    }

    /// Adds the number of the operation on `key` that follows `earlier`.
    #[inline(always)]
    pub fn push(&mut self, earlier: &[Operation], key: usize, number: T) -> Result<(), Problem> {
        match self {
            Self::Same(same) if *same == number => Ok(()),
            Self::ByKey(numbers) if key == numbers.len() => memory::push(numbers, number),
            Self::ByKey(numbers) if numbers[key] == number => Ok(()),
            Self::ByOperation(numbers) => memory::push(numbers, number),
            _ => self.widen_and_push(earlier, key, number),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, earlier: &[Operation], key: usize, number: T) -> Result<(), Problem> {
        let keys = earlier.iter().map(|operation| operation.key());
        *self = match self {
            Self::Empty => Self::Same(number),
            Self::Same(same) => Self::ByKey(memory::filled(*same, keys.max().map_or(0, |last| last + 1))?),
            _ => Self::ByOperation(memory::collect(keys.enumerate().map(|(index, key)| self.at(index, key)))?),
        };
        self.push(earlier, key, number)
    }

    #[inline(always)]
    pub fn at(&self, index: usize, key: usize) -> T {
        match self {
            Self::Empty => T::default(),
            Self::Same(number) => *number,
            Self::ByKey(numbers) => numbers[key],
            Self::ByOperation(numbers) => numbers[index],
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: usize) {
        if let Self::ByKey(numbers) = self {
            prefetch_index(numbers, key);
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }
}
