//! Internal to Muster: replay and report pages.
