"""Retrains the shipped router from the shipped examples."""

from sponda.models.encoder import shared_encoder
from sponda.routing.intent_training import fingerprint, save, train
from sponda.workspace import Workspace
from sponda.workspace.routing import WEIGHTS

if __name__ == "__main__":
    kit = Workspace()
    save(train(kit, shared_encoder()), WEIGHTS, fingerprint(kit))
    print(WEIGHTS)
