#include "tests/app/secrets/Spellings.h"

#include <array>

namespace ratescope::test {
namespace {

/// In the tables, <word> is a password that only its place gives away, and the others are keys.
const std::array<std::pair<QByteArray, QByteArray>, 6> standIns{{
    {"<word>", "opensesame7"},
    {"<key>", "q8Zk3Vb7Xw2Lm9Rt5Yc1Pd6H"},
    {"<hex>", "9f86d081884c7d659a2feaa0c55ad015"},
    {"<uuid>", "7c9e6679-7425-40de-944b-e07fc1f90ae7"},
    {"<letters>", "xkqwvzjhtrbpmfgd"},
    {"<digits>", "73914682"},
}};

QList<Spelling> spelled(const std::array<QByteArrayList, 4>& byPart)
{
    QList<Spelling> all;
    for (std::size_t part = 0; part < byPart.size(); ++part) {
        for (auto text : byPart[part]) {
            for (const auto& [standIn, value] : standIns)
                text.replace(standIn, value);
            all.push_back({static_cast<Spelling::Part>(part), text});
        }
    }
    return all;
}

QByteArrayList textsWithCredentials()
{
    const QByteArray part = "--b\r\nContent-Disposition: form-data; name=";
    return {R"({"password":"<word>"})",
            "{\"password\" :\n \"<word>\"}",
            R"({"password":"a\"b\\<word>"})",
            R"({"password":"\u0026\/<word>"})",
            R"({"pass\u0077ord":"<word>"})",
            R"({"API Key":"<word>"})",
            R"({"password":{"value":"<word>"}})",
            R"({"credentials":{"type":"x","inner":{"a":"<word>"}}})",
            R"({"token":["a1","<word>"]})",
            R"({"api_keys":["<word>"]})",
            R"({"pin":<digits>})",
            R"({"api_key":<digits>})",
            R"([{"name":"password","value":"<word>"}])",
            R"({"key":"password","value":{"stringValue":"<word>"}})",
            R"({"value":{"arrayValue":{"values":[{"stringValue":"<word>"}]}},"key":"token"})",
            R"({"name":{"S":"api_key"},"value":{"S":"<word>"}})",
            R"({"key":"pin","value":{"intValue":<digits>}})",
            R"({"fields":{"password":{"stringValue":"<word>"}}})",
            part + "\"name\"\r\n\r\napi_key\r\n" + part + "\"value\"\r\n\r\n<word>\r\n--b--\r\n",
            R"({"newPassword":"<word>","again":"<word>"})",
            R"({"password":"a&<word>","link":"/x?p=a%26<word>"})",
            R"({"note":"use <key> today"})",
            R"({"input":"{\"password\":\"<word>\"}"})",
            R"({"u":"https:\/\/h\/?token=a\/<word>"})",
            R"({"env":"A=1\nDB_PASSWORD=<word>\nB=2"})",
            R"({"blob":"eyJhbGciOiJkaXIifQ..AAAAAAAA.BBBBBBBB.<word>"})",
            R"({"pem":"-----BEGIN PRIVATE KEY-----\n<word>\n-----END PRIVATE KEY-----\n"})",
            R"x({"query":"mutation { login(password: \"<word>\") }"})x",
            R"(mutation { login(password: """<word>""") })",
            "{'password': '<word>'}",
            "{user: ann, password: <word>}",
            "['password' => '<word>']",
            "<login><password><word></password></login>",
            "<a><password><![CDATA[a<b<word>]]></password></a>",
            R"(<wsse:Password Type="x">a&amp;<word></wsse:Password>)",
            "<Password>\n  <Value><word></Value>\n</Password>",
            R"(<login password="<word>"/>)",
            R"(<p name="password" value="<word>"/>)",
            R"(<p name="password"><word></p>)",
            "<a>&lt;token&gt;<word>&lt;/token&gt;</a>",
            "user: ann\npassword: <word>\n",
            "db:\r\n  password: 'it''s <word>'\r\n",
            "- token: open <word>\n",
            "secret: |\n  first\n  <word>\nnext: 1\n",
            "password:\n  value: <word>\n",
            "[db]\npassword = <word>\n",
            "A=1\nDB_PASSWORD=a#<word>\n",
            "my password: <word> thanks",
            "--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n<word>\r\n--b--\r\n",
            "<key>"};
}

} // namespace

QByteArrayList secretTraces()
{
    QByteArrayList traces{"sesame7", "K9#mP2"};
    for (const auto& standIn : standIns)
        traces.push_back(standIn.second);
    return traces;
}

QList<Spelling> credentialSpellings()
{
    static const QByteArrayList targets{"/?token=<word>",
                                        "/?api_key=<word>&page=2",
                                        "/?apiKey=<word>",
                                        "/?key=<word>",
                                        "/?tkn=<word>",
                                        "/?code=<word>",
                                        "/?code=<digits>",
                                        "/?sig=<word>%2Fx%3D",
                                        "/?access_token=a+b/<word>=",
                                        "/?access%5Ftoken=<word>",
                                        "/?user%5Bpassword%5D=<word>",
                                        "/?auth[token]=<word>",
                                        "/?X-Amz-Signature=<hex>",
                                        "/?u=<key>",
                                        "/?h=<hex>",
                                        "/?t=<uuid>",
                                        "/?<key>",
                                        "/?next=/a?token=<word>&b=1",
                                        "/?next=%2Fa%3Ftoken%3D<word>%26b%3D1",
                                        "/?q=%7B%22password%22%3A%22<word>%22%7D",
                                        "/?to=%252F%253Fsecret%253D<word>",
                                        "/a;jsessionid=<word>?b=1",
                                        "/api/v10/webhooks/1234567890123456789/<word>-<word>",
                                        "/bot123456789:AA<word><word><word>/getMe",
                                        "/v3/<hex>",
                                        "/v2/<key>/items",
                                        "/hooks/<key>.json",
                                        "/hooks/<key>%2F<word>",
                                        "/login/<word>?password=<word>"};
    static const QByteArrayList headers{
        "Authorization: Bearer <word>",
        "Authorization: <word>",
        "authorization: Token token=<word>",
        "Authorization: AWS4-HMAC-SHA256 Credential=<word>/s3, Signature=<hex>",
        "Proxy-Authorization: Basic <word>",
        "X-Api-Key: <word>",
        "Fastly-Key: <word>",
        "api-key: <word>",
        "X-Auth: <word>",
        "X-CSRF: <word>",
        "X-Mail-Canary: <word>",
        "PRIVATE-TOKEN: <word>",
        "Cookie: theme=dark; s=<word>",
        "X-Vendor: <key>",
        "X-Vendor: <hex>",
        "X-Vendor: <uuid>",
        "X-Vendor: <letters>",
        "X-Vendor: v1,<key>",
        "X-Vendor: xK9#mP2$vL8@qR5!wZ3",
        "X-Vendor: ghp_<word><word>",
        "X-Db: Server=db;Password=open <word>;Port=1",
        "Referer: https://h/?access_token=<word>",
        "X-Dsn: postgres://ann:<word>@db/shop",
        R"(X-Context: {"apiKey":"<word>"})",
        "Sec-WebSocket-Protocol: bearer, <key>"};
    static const QByteArrayList forms{"password=<word>",
                                      "user=ada&pwd=<word>",
                                      "password=<word>&password_confirmation=<word>",
                                      "password=<word>&retyped=<word>",
                                      "user%5Bpassword%5D=a%26<word>",
                                      "user[password]=<word>",
                                      "password[first]=<word>&password[second]=<word>",
                                      "password=it's\"a<<word>",
                                      "password=a+b%2b<word>",
                                      "client_secret=<word>",
                                      "code_verifier=<word>",
                                      "cvv=<digits>",
                                      "value=blue&name=colour&value=<word>&name=password",
                                      "csrfmiddlewaretoken=<word>",
                                      "x=<key>%2B<word>%3D%3D",
                                      "payload=%7B%22token%22%3A%22a%26<word>%22%7D"};
    return spelled({targets, headers, forms, textsWithCredentials()});
}

QList<Spelling> ordinarySpellings()
{
    static const QByteArrayList targets{
        "/v1/users/1234567890123456789012",
        "/v1/orders/<uuid>/items",
        "/v1/orders/<uuid>.json",
        "/repos/octocat/hello-world/commits/6dcb09b5b57875f334f61aebed695e2e4193db5e",
        "/v1/customers/cus_NffrFeUfNV2Hib",
        "/blog/2024/10/how-to-test-rate-limits-in-10-minutes",
        "/v1beta/models/gemini-1.5-flash-8b-001:generateContent",
        "/projects/group%2Fsubgroup%2Fshop",
        "/Services/CustomerRelationshipManagement.svc/GetAccountsByOwnerId",
        "/v1/keys?sort=key",
        "/?code=US",
        "/?country_code=DE&zip_code=10115",
        "/?page_token=<key>",
        "/?cursor=<key>",
        "/?starting_after=<key>",
        "/?user_id=<uuid>",
        "/?ids=<uuid>,<uuid>",
        "/?from=2024-01-15T10:30:00.000Z&to=20240215T103000Z",
        "/?q=how+to+reset+a+password",
        "/?fields=id,firstName,lastName,emailAddress,createdAt",
        "/?ll=48.8583701,2.2944813",
        "/?next=https%3A%2F%2Fshop.example%2Forders%2F<uuid>",
        "/?mail=ada.lovelace1815%40example.com",
        "/?$filter=startswith(displayName,'A')&$top=10",
        "/?session=false",
        "/?v=dQw4w9WgXcQ"};
    static const QByteArrayList headers{
        "Accept: application/vnd.github.v3+json",
        "Accept-Language: en-GB,en-US;q=0.9,de;q=0.8",
        "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/126.0.6478.126",
        "Content-Type: multipart/form-data; boundary=----WebKitFormBoundary7MA4YWxkTrZu0gW",
        "Idempotency-Key: <uuid>",
        "X-Request-Id: <hex>",
        "If-None-Match: W/\"<hex>\"",
        "traceparent: 00-<hex>-00f067aa0ba902b7-01",
        "X-Tenant-Id: <uuid>",
        "Stripe-Version: 2024-09-30.acacia",
        "X-Amz-Target: DynamoDB_20120810.BatchWriteItem",
        "Origin: https://<letters>.example.com",
        "Referer: https://<letters>.example.com/a/<uuid>",
        "anthropic-beta: max-tokens-3-5-sonnet-2024-07-15",
        "Prefer: return=representation"};
    static const QByteArrayList forms{"grant_type=client_credentials&scope=read%3Aorders",
                                      "amount=2000&currency=usd&metadata%5Border_id%5D=6735",
                                      "to=%2B14155552671&body=Your+order+has+shipped"};
    static const QByteArrayList texts{
        R"({"model":"gpt-4o-mini-2024-07-18","max_tokens":4096})",
        R"({"model":"meta-llama/Meta-Llama-3.1-70B-Instruct-Turbo"})",
        R"({"key":"colour","value":"blue"})",
        R"([{"key":"token","value":{}},{"key":"colour","value":{"stringValue":"blue"}}])",
        R"({"sort_key":"created_at_2024"})",
        R"({"id":"<uuid>","parentIds":["<uuid>"]})",
        R"({"code":"rate_limited"})",
        R"({"token_type":"bearer","has_password":true,"token":null})",
        R"({"session":{"model":"small","voice":"alloy"}})",
        R"({"label":"Password:","size":"12"})",
        R"({"author":"ann","passenger":"bob","keyboard":"qwertz"})",
        R"({"text":"Donaudampfschifffahrtsgesellschaft internationalization"})",
        R"({"sku":"TSHIRT-BLK-XL-2024","tracking":"1Z999AA10123456784"})",
        R"({"path":"/users/<uuid>/messages","file":"IMG_20240115_103000_HDR.jpg"})",
        R"({"arn":"arn:aws:lambda:us-east-1:123456789012:function:resizeImagesV2"})",
        R"({"ip":"2001:0db8:85a3:0000:0000:8a2e:0370:7334","mac":"00:1A:2B:3C:4D:5E"})",
        R"({"image":"data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"})",
        R"({"persistedQuery":{"sha256Hash":"<hex><hex>"}})",
        R"({"text":"Ваш пароль скоро истечёт, 请尽快修改密码"})",
        R"x({"query":"mutation In($password: String!) {\n login(user: $u, password: $password) {\n token\n } }"})x",
        R"(<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body/></s:Envelope>)",
        "name: shop\nreplicas: 3\nimage: registry.example/shop:1.24.3-alpine3.19\n"};
    return spelled({targets, headers, forms, texts});
}

} // namespace ratescope::test
