"""What people read: an HTML page for the morning, and JUnit XML and Markdown for CI."""

from droidsweep.report.files import write_reports

__all__ = ["write_reports"]
