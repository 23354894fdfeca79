from .server import ROOT

AXE = ROOT / "editor/client/node_modules/axe-core/axe.min.js"


def serious_violations(page):
    """What axe-core finds serious or critical on the page as it stands, in both colour schemes."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = []
    for scheme, options in [("dark", {"runOnly": ["color-contrast"]}), ("light", {})]:
        page.emulate_media(color_scheme=scheme)
        results = page.evaluate("options => axe.run({...options, resultTypes: ['violations']})", options)
        found += [
            (scheme, rule["id"], node["html"], node["failureSummary"])
            for rule in results["violations"]
            if rule["impact"] in {"serious", "critical"}
            for node in rule["nodes"]
        ]
    return found
