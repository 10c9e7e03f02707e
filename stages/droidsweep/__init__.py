"""droidsweep finds bugs in Android apps, and replays each one before it reports it."""
