"""moto's server, mended where it differs from AWS."""

import json
from typing import Any

from moto.dynamodb.responses import DynamoHandler
from moto.secretsmanager.responses import SecretsManagerResponse
from moto.server import main
from moto.sqs.models import Queue

queue_attributes = Queue.attributes.fget


def table_arn(call: DynamoHandler) -> str:
    table, index = call.body.get("TableName"), call.body.get("IndexName")
    arn = f"arn:aws:dynamodb:{call.region}:{call.current_account}:table/{table}"
    return f"{arn}/index/{index}" if index else arn


def secret_arn(call: SecretsManagerResponse) -> str:
    return call._get_param("SecretId") or "*"


def compact_attributes(queue: Queue) -> dict[str, Any]:
    attributes = queue_attributes(queue)
    if queue.redrive_policy:
        attributes["RedrivePolicy"] = json.dumps(queue.redrive_policy, separators=(",", ":"))
    return attributes


# The provider plans an update for the spaces that moto adds.
Queue.attributes = property(compact_attributes)
# Otherwise its IAM checks take these services' calls to be about `*`.
DynamoHandler._determine_resource = table_arn
SecretsManagerResponse._determine_resource = secret_arn
main()
