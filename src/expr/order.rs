//! The order in which named things that refer to each other can be worked out.

/// Indexes `0..count`, each after those it `needs`; or a cycle, which starts and ends with the same index.
///
/// It keeps its own stack, since a chain of names can be as long as a file.
pub fn dependency_order(count: usize, needs: impl Fn(usize) -> Vec<usize>) -> Result<Vec<usize>, Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; count];
    let mut order = Vec::with_capacity(count);
    for root in 0..count {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            match next.map(|index| (index, states[index])) {
                Some((index, State::New)) => {
                    states[index] = State::Open;
                    path.push((index, needs(index).into_iter()));
                }
                Some((index, State::Open)) => {
                    return Err(path
                        .iter()
                        .map(|(open, _)| *open)
                        .skip_while(|open| *open != index)
                        .chain([index])
                        .collect());
                }
                Some((_, State::Done)) => {}
                None => {
                    if let Some((index, _)) = path.pop() {
                        states[index] = State::Done;
                        order.push(index);
                    }
                }
            }
            let Some((_, pending)) = path.last_mut() else { break };
            next = pending.next();
        }
    }
    Ok(order)
}

/// `a → b → a`.
pub fn show_cycle<'a>(cycle: &[usize], name: impl Fn(usize) -> &'a str) -> String {
    cycle.iter().map(|index| name(*index)).collect::<Vec<_>>().join(" → ")
}
