//! Internal to Muster: the world, its rules and each player's view.
