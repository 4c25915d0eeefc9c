"""Samples of the lessons in Rust, C#, Ruby and PHP."""

from builtin_samples.forms import each

RUST = "fn f() {\n%s\n}"
RUST_TEST = "use std::thread::sleep as nap;\n#[test]\nfn works() {\n%s\n}"
CSHARP = "class A { [Fact] object F() {\n%s\n} }"
RUBY = "def f\n%s\nend"
RUBY_TEST = 'it "works" do\n%s\nend'
PHP = "<?php class ATest { function testA() {\n%s\n} }"

SWALLOWED = [
    *each(
        "a.rs",
        """
match db.save(a) { Ok(_) => {} «Err(_) => {}» }
match db.load(a).await { Ok(b) => b, «Err(_e) => vec![]» }
match db.load(a) { Ok(b) => b, «Err(_) => return Ok(None)» }
db.load(a).«unwrap_or_else(|_| Vec::new())»
«let _ = db.save(&a);»
«let _ = query.execute(&pool).await;»
«std::fs::write(a, b).ok();»
let b = db.save(&a).ok();
let _ = db.save(&a)?;
let _ = sender.send(a);
let _ = map.insert(a, b);
cache.get(a).unwrap_or_else(|| Vec::new())
match db.load(a) { Ok(b) => b, Err(e) => { warn!("{e}"); vec![] } }
match db.load(a) { Ok(b) => b, Err(_) => { say!("no orders"); None } }
match db.load(a) { Ok(b) => b, Err(e) => return Err(e) }
match db.load(a) { Ok(b) => b, Err(Error::NotFound) => None }
match db.load(a) { Ok(b) => b, Err(e) if e.is_missing() => None }
match a.parse::<u8>() { Ok(b) => Some(b), Err(_) => None }
match receiver.recv() { Ok(b) => b, Err(_) => return }
match db.save(a) { Ok(_) => panic!("saved"), Err(_) => {} }
match db.save(a) { Ok(_) => {} Err(e) if !e.is_duplicate() => return Err(e), Err(_) => {} }
shutdown_rx.await.unwrap_or_else(|_| ())
loop { match connect() { Ok(c) => break c, Err(_) => {} } }
match db.save(a) { Ok(_) => {} Err(_) => {¶// The next poll writes the badge again.¶} }
""",
        RUST,
    ),
    *each(
        "A.cs",
        """
try { db.Save(a); } «catch { }»
try { await db.SaveAsync(a); }¶«catch (Exception e)¶{¶}»
try { return db.Load(); } «catch (SqlException) { return new List<A>(); }»
try { return db.Load(); } «catch { return default; }»
try { return db.Load(); } «catch { return Enumerable.Empty<A>(); }»
try { db.Save(a); } catch { throw; }
try { db.Save(a); } catch (Exception e) { _logger.LogError(e, "a"); }
try { db.Save(a); } catch (SqlException e) when (e.Number == 2627) { }
try { Run(token); } catch (OperationCanceledException) { }
try { return int.Parse(a); } catch { return null; }
try { await socket.DisposeAsync(); } catch { }
try { db.Save(a); Assert.Fail(); } catch { }
try { db.Save(a); } catch {¶// The next poll writes the badge again.¶}
""",
        CSHARP,
    ),
    *each(
        "a.rb",
        """
order.save!¶«rescue»
db.orders¶«rescue StandardError => e¶[]»
db.orders¶«rescue Timeout::Error, Exception¶return nil»
api.fetch(a) «rescue nil»
begin¶order.save!¶«rescue => e¶# ignore»¶end
db.orders¶rescue ActiveRecord::RecordNotFound¶nil
db.orders¶rescue => e¶Rails.logger.error(e)¶[]
db.orders¶rescue¶raise
db.orders¶rescue¶retry
Integer(a) rescue nil
socket.close¶rescue
begin¶badge.save!¶rescue¶# The next poll writes the badge again.¶end
""",
        RUBY,
    ),
    *each(
        "a.php",
        """
try { $db->save($a); } «catch (\\Throwable $e) { }»
try { return DB::load(); } «catch (PDOException) { return []; }»
try { $db->save($a); } catch (Exception $e) { throw $e; }
try { $db->save($a); } catch (Exception $e) { $this->logger->error('a'); }
try { return new DateTime($a); } catch (Exception $e) { return null; }
try { return $a->get(); } catch (\\App\\NotFoundException $e) { return null; }
try { $db->save($a); } catch (Exception $e) { } $db->close(); if (isset($e)) throw $e;
try { $db->save($a); $this->fail(); } catch (Exception $e) { }
try { $db->save($a); } catch (Exception $e) {¶// The next poll writes the badge again.¶}
""",
        PHP,
    ),
]

SLEEPS = [
    ("src/a.rs", "fn f() { std::thread::sleep(a); }\n"),
    *each(
        "src/a.rs",
        """
«nap(Duration::from_secs(1))»;
«tokio::time::sleep(a)».await;
for a in b { «nap(a)»; }
nap(Duration::from_millis(0));
while !done() { nap(a); }
for _ in 0..9 { if done() { break; } nap(a); }
tokio::time::pause(); tokio::time::sleep(a).await;
tokio::select! { _ = tokio::time::sleep(a) => b() }
thread::spawn(move || { nap(a); cancel(); });
""",
        RUST_TEST,
    ),
    *each(
        "ATests.cs",
        """
«Thread.Sleep(500)»;
await «Task.Delay(TimeSpan.FromSeconds(1), token)».ConfigureAwait(false);
«System.Threading.Tasks.Task.Delay(5)».Wait();
await Task.Delay(Timeout.Infinite, token);
await Task.WhenAny(a, Task.Delay(5));
while (!Done()) await Task.Delay(5);
mock.Setup(a).Returns(async () => { await Task.Delay(5); });
""",
        CSHARP,
    ),
    *each(
        "a_spec.rb",
        """
«sleep 1»
«Kernel.sleep(0.5)»
3.times { «sleep 1» }
sleep 0.1 until done?
10.times do¶break if done?¶sleep 1¶end
allow(a).to receive(:b) { sleep 1 }
Thread.new { sleep 1; a.stop }
""",
        RUBY_TEST,
    ),
    *each(
        "ATest.php",
        """
«sleep(1)»;
«\\usleep(500)»;
while (!done()) { usleep(5); }
for ($i = 0; $i < 9; $i++) { if (done()) break; sleep(1); }
$clock->sleep(1);
""",
        PHP,
    ),
]

SKIPPED = [
    *each(
        "src/a.rs",
        """
#[test] «#[ignore]» fn a() {}
«#[ignore = "flaky"]» #[tokio::test] async fn a() {}
#[test] #[cfg_attr(miri, ignore)] fn a() {}
""",
    ),
    *each(
        "ATests.cs",
        """
«[Theory(Skip = "flaky")]» void A() { }
[Test, «Ignore("flaky")»] void A() { }
[Test] void A() { «Assert.Ignore("flaky")»; }
[Test] void A() { if (b) Assert.Ignore("needs b"); }
[Test] void A() { if (b) { c(); return; } Assert.Ignore("needs b"); }
[Fact(Skip = "needs b", SkipUnless = nameof(B))] void A() { }
void NeedB() { Assert.Ignore("needs b"); }
""",
        "class ATests { %s }",
    ),
    *each(
        "a_spec.rb",
        """
«xit "a" do b end»
«it "a", :skip do b end»
«describe A, skip: "flaky" do b end»
it "a" do¶«skip "flaky"»¶b¶end
def test_a¶«skip»¶b¶end
it "a", skip: windows? do b end
it "a" do¶skip "needs b" unless b¶end
it "a" do¶if b¶skip¶end¶end
it "a" do¶a.skip(1)¶skip = 1¶b(skip)¶end
def need_b¶skip "needs b"¶end
""",
    ),
    *each(
        "ATest.php",
        """
$this->«markTestSkipped»('flaky');
self::«markTestIncomplete»();
if (!b()) $this->markTestSkipped('needs b');
try { b(); } catch (E $e) { $this->markTestSkipped('needs b'); }
it('a', fn () => b())->«skip»();
it('a', fn () => b())->skip(windows(), 'needs fork');
""",
        PHP,
    ),
]
