mod disk;
mod formats;
mod machine;
mod rig;
mod sources;
mod units;
