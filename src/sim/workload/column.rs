//! A number for each operation, such as its size.

use prefetch_index::prefetch_index;

use super::Operation;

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
    pub fn of(operations: &[Operation], mut number: impl FnMut(usize) -> T) -> Self {
        let mut column = Self::Empty;
        for (index, operation) in operations.iter().enumerate() {
            column.push(&operations[..index], operation.key(), number(index));
        }
        column
    }

    /// Adds the number of the operation on `key` that follows `earlier`.
    #[inline(always)]
    pub fn push(&mut self, earlier: &[Operation], key: usize, number: T) {
        match self {
            Self::Same(same) if *same == number => {}
            Self::ByKey(numbers) if key == numbers.len() => numbers.push(number),
            Self::ByKey(numbers) if numbers[key] == number => {}
            Self::ByOperation(numbers) => numbers.push(number),
            _ => self.widen_and_push(earlier, key, number),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, earlier: &[Operation], key: usize, number: T) {
        let keys = earlier.iter().map(|operation| operation.key());
        *self = match self {
            Self::Empty => Self::Same(number),
            Self::Same(same) => Self::ByKey(vec![*same; keys.max().map_or(0, |last| last + 1)]),
            _ => Self::ByOperation(keys.enumerate().map(|(index, key)| self.at(index, key)).collect()),
        };
        self.push(earlier, key, number);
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

    pub fn lookup(&self) -> Lookup<'_, T> {
        match self {
            Self::Empty => Lookup { numbers: &[], key_mask: 0, index_mask: 0 },
            Self::Same(number) => Lookup { numbers: std::slice::from_ref(number), key_mask: 0, index_mask: 0 },
            Self::ByKey(numbers) => Lookup { numbers, key_mask: !0, index_mask: 0 },
            Self::ByOperation(numbers) => Lookup { numbers, key_mask: 0, index_mask: !0 },
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }
}

/// Reads a column that is not empty without asking each time which form it has.
#[derive(Clone, Copy)]
pub struct Lookup<'a, T> {
    numbers: &'a [T],
    key_mask: usize,
    index_mask: usize,
}

impl<T: Copy> Lookup<'_, T> {
    #[inline(always)]
    pub fn at(self, index: usize, key: usize) -> T {
        self.numbers[key & self.key_mask | index & self.index_mask]
    }

    #[inline(always)]
    pub fn prefetch(self, key: usize) {
        prefetch_index(self.numbers, key & self.key_mask);
    }
}
