"""The strategy's rules, each of which a benchmark can switch off. docs/ape.md says why each is there."""

from droidsweep.base.heuristics import heuristic

# The ways to choose an action, in the order that `ApePolicy` tries them. Section III-D has FOLLOW_PATH, GO_BACK, VISIT,
# VISIT_EXIT, SEEK_UNVISITED and RANDOM_ACTION, and APE's source has FUZZ. The others are departures.
FOLLOW_PATH = heuristic("ape.follow-path", "Take the next step of the planned path.")
GO_BACK = heuristic("ape.go-back", "Return to a less visited activity that was left with unvisited actions.")
REOPEN_FORM = heuristic("ape.reopen-form", "Open the last form again until each field has had each kind of text.")
NOTIFICATION = heuristic("ape.notification", "Open a new notification while it has unvisited actions.")
GO_ONLINE = heuristic("ape.go-online", "Turn Wi-Fi on partway through every second trace.")
VISIT = heuristic("ape.visit", "Take an unvisited action that does not leave the screen.")
SUBMIT_CHANGES = heuristic("ape.submit-changes", "Submit a dialog or form after a first visit in it.")
SWIPE = heuristic("ape.swipe", "Swipe each kind of row aside, and pull each page down.")
VISIT_EXIT = heuristic("ape.visit-exit", "Take an unvisited action that leaves the screen, such as Up.")
USE_POPUP = heuristic("ape.use-popup", "Take a second random action in a dialog or menu that a random one opened.")
ENTRY_POINT = heuristic("ape.entry-point", "Sometimes enter the app by an intent, shortcut, home widget or alarm.")
FUZZ = heuristic("ape.fuzz", "Sometimes rotate the screen and back, or press Home and return.")
SEEK_UNVISITED = heuristic("ape.seek-unvisited", "Plan a path to a state with unvisited actions.")
REVISIT_PAGES = heuristic("ape.revisit-pages", "After the app is populated, go to the pages not yet seen with data.")
SEEK_RARE_STATE = heuristic("ape.seek-rare-state", "Sometimes plan a path to a little-used state.")
RANDOM_ACTION = heuristic("ape.random-action", "Take a weighted random action, mostly a little-used one.")

# Departures that take several steps, and come before those choices.
FILL_FORM = heuristic("ape.fill-form", "Fill all fields of a form and submit it, not one field at a time.")
POPULATE = heuristic("ape.populate", "After a trace that found little, start by filling each known form validly.")
REOPEN_PICKERS = heuristic("ape.reopen-pickers", "Before a trace ends, look in known pickers for the text it typed.")
TAP_AFTER_DELETE = heuristic("ape.tap-after-delete", "After a delete, tap the screen's other buttons again.")

# Departures that change which action a choice picks, or how it is performed.
ORDER_VISITS = heuristic("ape.order-visits", "Visit plain actions first, then scrolls, OK, deletes and exits.")
INTERRUPT_PATH = heuristic("ape.interrupt-path", "Drop the planned path on a screen with an unvisited widget.")
LIMIT_TRIPS = heuristic("ape.limit-trips", "Give up a state after three paths to it that visited nothing.")
SKIP_LOOK_ALIKES = heuristic("ape.skip-look-alikes", "Stop visiting look-alike widgets once five show nothing new.")
SKIP_SHARED_LINKS = heuristic("ape.skip-shared-links", "Skip a link that led to one activity from two others.")
SKIP_COVERED = heuristic("ape.skip-covered", "Skip widgets that lie under the app's own drawer or sheet.")
ONE_LANGUAGE = heuristic("ape.one-language", "Visit only one entry of a language dialog.")
AVOID_CRASHES = heuristic("ape.avoid-crashes", "Avoid actions that are known to crash.")
BLAME_LAST_TAP = heuristic("ape.blame-last-tap", "Count a crash on a key, rotation or launch against the last tap.")
WEIGH_BY_ROLE = heuristic("ape.weigh-by-role", "Prefer buttons that confirm to those that cancel or delete.")
PREFER_TYPED = heuristic("ape.prefer-typed", "Prefer widgets that show text that we typed.")
AVOID_NO_EFFECT = heuristic("ape.avoid-no-effect", "Give less weight to actions that did nothing or left the app.")
STOP_WHEN_STUCK = heuristic("ape.stop-when-stuck", "On a page with no way out, stop the app before ending the trace.")
DOUBLE_TAP = heuristic("ape.double-tap", "Double one tap in each family of look-alikes that open a screen.")
MARKUP = heuristic("ape.markup", "Often type Markdown, HTML or tags into a multi-line field.")
