"""Why was this row flagged? For a table or file (`audit`), or for a fitted model (`audit_model`).

tables, models   the two ways in
pipelines        what a model saw of the data; origins traces its columns back to the input
audited          the Audit that both return
scoring          its scores, ranks and flags
preparation/     what scale="auto" does to a table before LOF sees it
explanations     everything about one row, from features, expectations, changes and firmness
findings         what to know about the table as a whole
report/          all of it as text, HTML, JSON and CSV
"""

from lofedu.audits.audited import Audit
from lofedu.audits.explanations import Explanation
from lofedu.audits.models import audit_model
from lofedu.audits.preparation.account import Preparation
from lofedu.audits.tables import audit

__all__ = ["Audit", "Explanation", "Preparation", "audit", "audit_model"]
