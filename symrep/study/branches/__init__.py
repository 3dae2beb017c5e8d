"""Every solution of a theory, and how these join as one parameter changes.

| File | Job |
|---|---|
| `follower` | the compiled continuation, for one theory along one parameter |
| `seeds` | solutions found from spread-out starts |
| `stability` | which solutions are stable |
| `paths` | a march to both sides of a seed, and its mirror images |
| `events` | the folds, onsets and instabilities on a path, which `zeros` locates |
| `switching` | the branches that leave at an onset |
| `ends` | how a branch ends within the range |
| `atlas` | all the branches, each cut into `sheets` |
| `dominance` | which stable sheet has the least free energy, and where that changes |
| `columns` | nodes as a table of results |
"""
