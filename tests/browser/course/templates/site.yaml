title: Small notes
introduction: Start with [the first lesson](room.md).
author: The authors
license: MIT
logo: square.svg
source: https://example.org/notes
