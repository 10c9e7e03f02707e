"""AppDoctor (Hu, Yuan, Tang and Yang, EuroSys 2014): stress an app, then verify and shorten every report."""
