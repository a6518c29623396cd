//! A number for each operation, such as its size.

use super::Operation;

/// Stored once for each key, until some key shows a second number.
#[derive(Debug, Default)]
pub(super) struct Column<T> {
    by_key: Vec<T>,
    by_operation: Vec<T>,
}

impl<T: Copy + PartialEq> Column<T> {
    pub fn by_key(by_key: Vec<T>) -> Self {
        Self { by_key, by_operation: Vec::new() }
    }

    /// The column whose number at each index of `operations` is `number(index)`.
    pub fn of(operations: &[Operation], mut number: impl FnMut(usize) -> T) -> Self {
        let mut column = Self::by_key(Vec::new());
        for (index, operation) in operations.iter().enumerate() {
            column.push(&operations[..index], operation.key(), number(index));
        }
        column
    }

    /// Adds the number of the operation on `key` that follows `earlier`.
    #[inline]
    pub fn push(&mut self, earlier: &[Operation], key: usize, number: T) {
        if !self.by_operation.is_empty() {
            self.by_operation.push(number);
        } else if key == self.by_key.len() {
            self.by_key.push(number);
        } else if self.by_key[key] != number {
            let by_key = std::mem::take(&mut self.by_key);
            self.by_operation = earlier.iter().map(|operation| by_key[operation.key()]).chain([number]).collect();
        }
    }

    #[inline]
    pub fn at(&self, index: usize, key: usize) -> T {
        match self.by_key.get(key) {
            Some(number) => *number,
            None => self.by_operation[index],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty() && self.by_operation.is_empty()
    }
}
