"""APE: Gu et al., "Practical GUI Testing of Android Applications via Model Abstraction and Refinement", ICSE 2019."""
