"""A MinIO server of the tests' own, on a private port of this machine."""

import os
import secrets

from campaign.config.s3 import BucketStorage
from campaign.config.storage import bucket_settings
from tests.support.needs import program
from tests.support.processes import Service, free_port, wait_until

OFFLINE = {"AWS_EC2_METADATA_DISABLED": "true", "no_proxy": "127.0.0.1"}
BUCKET = "joute"


class Minio:
    def __init__(self, folder):
        self.address = f"127.0.0.1:{free_port()}"
        self.keys = "joute-tests", f"${secrets.token_hex()}/+"  # with what an address or a shell would misread
        (folder / "data" / BUCKET).mkdir(parents=True)
        environment = {
            "HOME": str(folder),
            "PATH": os.environ["PATH"],
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_ROOT_USER": self.keys[0],
            "MINIO_ROOT_PASSWORD": self.keys[1],
        }
        command = [program("minio"), "server", "--address", self.address, folder / "data"]
        self._service = Service(command, folder / "log", "API:", env=environment)

    def variables(self, prefix):
        names = "JOUTE_S3_URL", "JOUTE_S3_ACCESS_KEY", "JOUTE_S3_SECRET_KEY"
        return OFFLINE | dict(zip(names, (self.url(prefix), *self.keys), strict=True))

    def url(self, prefix):
        return f"http://{self.address}/{BUCKET}/{prefix}"

    def backend(self, prefix, **options):
        """A value for STORAGES["default"]."""
        made = bucket_settings(self.url(prefix), *self.keys, region="")
        return made | {"OPTIONS": made["OPTIONS"] | options}

    def storage(self, prefix, **options):
        return BucketStorage(**self.backend(prefix, **options)["OPTIONS"])

    def names(self, prefix):
        objects = self.storage(prefix).bucket.objects.filter(Prefix=f"{prefix}/")
        return {each.key.removeprefix(f"{prefix}/") for each in objects}

    def start(self):
        self._service.start()
        wait_until(self._answers, "MinIO")

    def stop(self):
        self._service.stop()

    def hanging(self):
        return self._service.frozen()

    def _answers(self):
        try:
            return not self.storage("probe").exists("nothing")
        except OSError:
            return False
