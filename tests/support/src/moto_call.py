"""Makes the calls in the first argument, as the role in the second if there is one."""

import json
import os
import sys
import urllib.request
from typing import Any

import boto3
from botocore.exceptions import ClientError

REGION = "eu-west-1"


def check_after(calls: bytes) -> None:
    url = os.environ["AWS_ENDPOINT_URL"] + "/moto-api/reset-auth"
    urllib.request.urlopen(urllib.request.Request(url, calls, {"Content-Type": "text/plain"}))


def answer(session: boto3.Session, service: str, operation: str, arguments: dict[str, Any]) -> Any:
    try:
        return getattr(session.client(service), operation)(**arguments)
    except ClientError as error:
        return error.response["Error"]["Code"]


session = boto3.Session(region_name=REGION)
for role in sys.argv[2:]:
    keys = session.client("sts").assume_role(RoleArn=role, RoleSessionName="test")["Credentials"]
    session = boto3.Session(keys["AccessKeyId"], keys["SecretAccessKey"], keys["SessionToken"], REGION)
    check_after(b"0")
try:
    print(json.dumps([answer(session, *call) for call in json.loads(sys.argv[1])], default=str))
finally:
    check_after(b"inf")
