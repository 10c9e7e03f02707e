"""The checks that a row of `candidates` can name. A technique adds one line here, and never meets diagnosis."""

from collections.abc import Callable

from droidsweep.execute.oracle import Crash, Symptom
from droidsweep.execute.session import Session
from droidsweep.techniques.appdoctor.data_loss import LossSymptom

CRASH, DATA_LOSS, INPUT_LOSS = "crash", "data-loss", "input-loss"

# Each is given the row's `argument`, and the session in case it needs a replay of its own to compare with.
SYMPTOMS: dict[str, Callable[[str, Session], Symptom]] = {
    CRASH: lambda signature, session: Crash(signature, session.app.package),
    DATA_LOSS: lambda argument, _: LossSymptom.parse(argument),
    INPUT_LOSS: lambda argument, _: LossSymptom.parse(argument, of_input=True),
}
