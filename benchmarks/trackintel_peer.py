"""trackintel's reading, stays, legs and speed rule: python trackintel_peer.py GEOLIFE/Data"""

import sys

import trackintel

fixes, _ = trackintel.io.read_geolife(sys.argv[1], print_progress=False)
fixes, stays = fixes.generate_staypoints(method="sliding")
fixes, legs = fixes.generate_triplegs(stays)
print(len(fixes), len(legs.predict_transport_mode()))
