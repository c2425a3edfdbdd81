"""Whether `ratescope audit` is right about real clients, by what their own sources say they do.

Usage: audit.py RATESCOPE [CLIENT...]. It needs curl, wget, Debian's python3-requests, -httpx,
-tenacity and -botocore, golang-github-hashicorp-go-retryablehttp-dev, and a working folder in which
`npm install axios axios-retry got ky openai stripe` has been run. A missing client is skipped.
"""

import json
import os
import subprocess
import sys
import tempfile

# What a client may add by its own work: more to the first retry, which runs code for the first time.
OWN_DELAYS = [0.1] + [0.03] * 9


def python(code):
    return ["/usr/bin/python3", "-c", "import os\nurl = os.environ['RATESCOPE_URL']\n" + code]


def node(code):
    return ["node", "--input-type=module", "-e", "const url = process.env.RATESCOPE_URL;" + code]


def go(folder):
    source = f"{folder}/main.go"
    with open(source, "w") as file:
        file.write("""package main
            import ("os"; "github.com/hashicorp/go-retryablehttp")
            func main() { retryablehttp.Get(os.Getenv("RATESCOPE_URL")) }""")
    settings = f"GO111MODULE=off GOPATH=/usr/share/gocode CGO_ENABLED=0 GOCACHE={folder}/cache"
    subprocess.run(["env", *settings.split(), "go", "build", "-o", f"{folder}/main", source])
    return [f"{folder}/main"]


# Each has its command, its attempts, its typical waits and its findings.
CLIENTS = {
    "curl": (["curl", "-s", "--retry", "3", "-d", "a=1", "{url}"],
             4, [1, 2, 4], "repeats-write no-jitter"),
    "wget": (["wget", "-qO-", "--tries=5", "--waitretry=3", "--retry-on-http-error=429,503", "{url}"],
             5, [1, 2, 3, 3], "ignores-hint no-jitter"),
    "requests": (python("""import requests, urllib3
session = requests.Session()
retry = urllib3.Retry(4, backoff_factor=0.3, status_forcelist=[429, 500, 503])
session.mount('http://', requests.adapters.HTTPAdapter(max_retries=retry))
session.get(url)"""), 5, [0, 0.6, 1.2, 2.4], "no-jitter"),
    "tenacity": (python("""import httpx, tenacity as t
client = httpx.Client()
@t.retry(stop=t.stop_after_attempt(5), wait=t.wait_random_exponential(0.4))
def call(): client.get(url).raise_for_status()
call()"""), 5, [0.2, 0.4, 0.8, 1.6], "retries-permanent ignores-hint"),
    "botocore": (python("""import botocore.session, botocore.config
config = botocore.config.Config(retries={'mode': 'standard', 'total_max_attempts': 4})
botocore.session.get_session().create_client(
    'lambda', 'us-east-1', endpoint_url=url, aws_access_key_id='a', aws_secret_access_key='b',
    config=config).list_functions()"""), 4, [0.5, 1, 2], ""),
    "axios-retry": (node("""import axios from 'axios'; import retry from 'axios-retry';
        retry(axios); await axios.post(url, {})"""), 4, [0, 0, 0], "no-backoff repeats-write"),
    "got": (node("import got from 'got'; await got(url)"), 3, [1.05, 2.05], ""),
    "ky": (node("import ky from 'ky'; await ky(url, {retry: 4})"),
           5, [0.3, 0.6, 1.2, 2.4], "no-jitter"),
    "openai": (node("""import OpenAI from 'openai';
        await new OpenAI({baseURL: url, apiKey: 'a'}).models.retrieve('m')"""),
               3, [0.4375, 0.875], ""),
    "stripe": (node("""import Stripe from 'stripe'; const {hostname: host, port} = new URL(url);
        await new Stripe('a', {host, port, protocol: 'http', maxNetworkRetries: 3})
            .customers.create({})"""), 4, [0.5, 0.5, 0.75], ""),
    "retryablehttp": (go, 5, [1, 2, 4, 8], "ignores-hint no-jitter"),
}


def audit(program, name):
    command, attempts, waits, findings = CLIENTS[name]
    with tempfile.TemporaryDirectory() as folder:
        words = command(folder) if callable(command) else command
        run = subprocess.run([program, "audit", "--json", "--", *words], capture_output=True)
    result = json.loads(run.stdout or "{}")
    if not result.get("attempts"):
        print(f"{name:14} skipped: it could not be run")
        return True
    found = " ".join(finding["id"] for finding in result["findings"])
    seen = result["waits_s"]
    right = (result["attempts"] == attempts and found == findings and len(seen) == len(waits)
             and all(wait * 0.9 <= one <= wait * 1.1 + delay
                     for one, wait, delay in zip(seen, waits, OWN_DELAYS)))
    print(f"{name:14} {'right' if right else 'WRONG'} in {result['elapsed_s']:4.1f} s: "
          f"{result['attempts']} attempts, waits {seen}, {found or 'no finding'}")
    return right


if __name__ == "__main__":
    sys.exit(not all([audit(sys.argv[1], name) for name in sys.argv[2:] or CLIENTS]))
